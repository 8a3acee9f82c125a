{ The real unit writes terminal codes into the answer, and takes over standard input. }
unit crt;
{$mode fpc}

interface

const
  black = 0; blue = 1; green = 2; cyan = 3; red = 4; magenta = 5; brown = 6; lightgray = 7; darkgray = 8;
  lightblue = 9; lightgreen = 10; lightcyan = 11; lightred = 12; lightmagenta = 13; yellow = 14; white = 15;
  blink = 128; bw40 = 0; co40 = 1; bw80 = 2; co80 = 3; mono = 7; c40 = 1; c80 = 3; font8x8 = 256;

var
  checkbreak, checkeof, checksnow, directvideo: boolean;
  textattr: byte;
  lastmode, windmin, windmax: word;
  windminx, windminy, windmaxx, windmaxy: dword;

procedure clrscr;
procedure clreol;
procedure insline;
procedure delline;
procedure highvideo;
procedure lowvideo;
procedure normvideo;
procedure cursoron;
procedure cursoroff;
procedure cursorbig;
procedure nosound;
procedure sound(pitch: longint);
procedure delay(milliseconds: longint);
procedure textmode(mode: longint);
procedure textcolor(colour: longint);
procedure textbackground(colour: longint);
procedure gotoxy(x, y: longint);
procedure window(left, top, right, bottom: longint);
procedure assigncrt(var f: text);
function wherex: byte;
function wherey: byte;
function readkey: char;
function keypressed: boolean;

implementation

procedure clrscr; begin end;
procedure clreol; begin end;
procedure insline; begin end;
procedure delline; begin end;
procedure highvideo; begin end;
procedure lowvideo; begin end;
procedure normvideo; begin end;
procedure cursoron; begin end;
procedure cursoroff; begin end;
procedure cursorbig; begin end;
procedure nosound; begin end;
procedure sound(pitch: longint); begin end;
procedure delay(milliseconds: longint); begin end;
procedure textmode(mode: longint); begin end;
procedure textcolor(colour: longint); begin end;
procedure textbackground(colour: longint); begin end;
procedure gotoxy(x, y: longint); begin end;
procedure window(left, top, right, bottom: longint); begin end;
procedure assigncrt(var f: text); begin assign(f, '') end;
function wherex: byte; begin wherex := 1 end;
function wherey: byte; begin wherey := 1 end;
function readkey: char; begin readkey := #13 end;
function keypressed: boolean; begin keypressed := true end;

end.
