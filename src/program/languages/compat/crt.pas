{ The real unit writes terminal codes into the answer, and takes over standard input. }
unit crt;

interface

procedure clrscr;
procedure delay(milliseconds: longint);
procedure textcolor(colour: byte);
function readkey: char;
function keypressed: boolean;

implementation

procedure clrscr; begin end;
procedure delay(milliseconds: longint); begin end;
procedure textcolor(colour: byte); begin end;
function readkey: char; begin readkey := #13 end;
function keypressed: boolean; begin keypressed := true end;

end.
