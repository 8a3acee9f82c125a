{ Writes out the end of each text file that the program never closes.
  The file's variable may be gone by then, so each write moves its text to a buffer of this unit. }
unit inp2out_flush;
{$mode fpc}{$i-}{$r-}{$q-}

interface

procedure rewrite(var f: text); overload;
procedure append(var f: text); overload;

implementation

type
  writer = procedure(var f: textrec);

var
  { A file uses the slot of its handle. }
  slots: array[0..7] of record
    held: textrec;
    bytes: array[0..32767] of char;
  end;
  write_out: writer;

procedure drain(var held: textrec);
begin
  if held.bufpos > 0 then write_out(held);
end;

procedure drain_all;
var
  slot: longint;
begin
  for slot := low(slots) to high(slots) do drain(slots[slot].held);
end;

function slot_of(var f: textrec): longint;
begin
  slot_of := (f.handle xor (f.handle shr 3)) and high(slots);
end;

{ For a full buffer, flush and close. }
procedure write_through(var f: textrec);
begin
  with slots[slot_of(f)] do
    if held.handle = f.handle then drain(held);
  write_out(f);
end;

{ For the end of each write and writeln. Threads cannot share the slots. }
procedure hold(var f: textrec);
begin
  with slots[slot_of(f)] do
    if ismultithread or (held.bufpos + f.bufpos > sizeof(bytes)) then
      write_through(f)
    else
    begin
      if held.handle <> f.handle then drain(held);
      held.handle := f.handle;
      held.bufptr := @bytes;
      move(f.bufptr^, bytes[held.bufpos], f.bufpos);
      inc(held.bufpos, f.bufpos);
      f.bufpos := 0;
    end;
end;

procedure follow(var f: textrec);
begin
  if (f.mode = fmoutput) and (f.flushfunc = nil) and (f.inoutfunc = codepointer(write_out)) then
  begin
    f.inoutfunc := @write_through;
    f.flushfunc := @hold;
  end;
end;

{ The same file may have been left open before, and its old text must not come after the new. }
procedure rewrite(var f: text); iocheck;
begin
  if inoutres = 0 then drain_all;
  system.rewrite(f);
  follow(textrec(f));
end;

procedure append(var f: text); iocheck;
begin
  if inoutres = 0 then drain_all;
  system.append(f);
  follow(textrec(f));
end;

initialization
  write_out := writer(textrec(stderr).inoutfunc);
finalization
  drain_all;
end.
