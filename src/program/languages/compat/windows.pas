{ Contest code uses this unit to time itself, to sleep and to tend the console. }
unit windows;
{$mode fpc}{$modeswitch out}{$r-}{$q-}

interface

const
  maxbyte = $ff; maxword = $ffff; maxdword = $ffffffff; maxlong = $7fffffff; infinite = $ffffffff;
  max_path = 260; cp_utf8 = 65001;
  std_input_handle = dword(-10); std_output_handle = dword(-11); std_error_handle = dword(-12);
  foreground_blue = 1; foreground_green = 2; foreground_red = 4; foreground_intensity = 8;
  background_blue = 16; background_green = 32; background_red = 64; background_intensity = 128;

type
  bool = longbool; uint = dword; ulong = dword; long = longint; short = smallint; handle = thandle;
  longlong = int64; ulonglong = qword; tlargeinteger = int64;
  large_integer = record case byte of 0: (lowpart: dword; highpart: longint); 1: (quadpart: int64) end;
  coord = record x, y: smallint end;
  tcoord = coord;
  systemtime = record
    case byte of
      0: (wyear, wmonth, wdayofweek, wday, whour, wminute, wsecond, wmilliseconds: word);
      1: (year, month, dayofweek, day, hour, minute, second, millisecond: word)
  end;
  tsystemtime = systemtime;

function gettickcount: dword;
function gettickcount64: qword;
function getcurrenttime: dword;
function queryperformancecounter(out count: int64): bool;
function queryperformancecounter(count: pointer): bool;
function queryperformancefrequency(out count: int64): bool;
function queryperformancefrequency(count: pointer): bool;
procedure getlocaltime(out time: systemtime);
procedure getsystemtime(out time: systemtime);
procedure sleep(milliseconds: dword);
function beep(pitch, milliseconds: dword): bool;
function getstdhandle(stream: dword): handle;
function setconsolecp(page: dword): bool;
function setconsoleoutputcp(page: dword): bool;
function setconsoletitle(title: pchar): bool;
function setconsoletextattribute(console: handle; colours: word): bool;
function setconsolecursorposition(console: handle; place: coord): bool;
procedure zeromemory(target: pointer; size: ptruint);
procedure fillmemory(target: pointer; size: ptruint; value: byte);
procedure copymemory(target, source: pointer; size: ptruint);
procedure movememory(target, source: pointer; size: ptruint);
function max(a, b: longint): longint;
function min(a, b: longint): longint;

implementation

uses baseunix, unix, dos;

var
  start, slept: int64;

{ Sleeping takes no time, and only moves this clock on. }
function microseconds: int64;
var
  now: timeval;
begin
  fpgettimeofday(@now, nil);
  microseconds := (int64(now.tv_sec) * 1000 + slept) * 1000 + now.tv_usec;
end;

procedure getlocaltime(out time: systemtime);
begin
  getdate(time.year, time.month, time.day, time.dayofweek);
  gettime(time.hour, time.minute, time.second, time.millisecond);
  time.millisecond := time.millisecond * 10;
end;

function gettickcount: dword; begin gettickcount := (microseconds - start) div 1000 end;
function gettickcount64: qword; begin gettickcount64 := gettickcount end;
function getcurrenttime: dword; begin getcurrenttime := gettickcount end;
function queryperformancecounter(out count: int64): bool; begin count := microseconds; exit(true) end;
function queryperformancecounter(count: pointer): bool; begin pint64(count)^ := microseconds; exit(true) end;
function queryperformancefrequency(out count: int64): bool; begin count := 1000000; exit(true) end;
function queryperformancefrequency(count: pointer): bool; begin pint64(count)^ := 1000000; exit(true) end;
procedure getsystemtime(out time: systemtime); begin getlocaltime(time) end;
procedure sleep(milliseconds: dword); begin inc(slept, milliseconds) end;
function beep(pitch, milliseconds: dword): bool; begin exit(true) end;
function getstdhandle(stream: dword): handle; begin exit(0) end;
function setconsolecp(page: dword): bool; begin exit(true) end;
function setconsoleoutputcp(page: dword): bool; begin exit(true) end;
function setconsoletitle(title: pchar): bool; begin exit(true) end;
function setconsoletextattribute(console: handle; colours: word): bool; begin exit(true) end;
function setconsolecursorposition(console: handle; place: coord): bool; begin exit(true) end;
procedure zeromemory(target: pointer; size: ptruint); begin fillchar(target^, size, 0) end;
procedure fillmemory(target: pointer; size: ptruint; value: byte); begin fillchar(target^, size, value) end;
procedure copymemory(target, source: pointer; size: ptruint); begin move(source^, target^, size) end;
procedure movememory(target, source: pointer; size: ptruint); begin move(source^, target^, size) end;
function max(a, b: longint): longint; begin if a > b then max := a else max := b end;
function min(a, b: longint): longint; begin if a < b then min := a else min := b end;

initialization
  { The count begins at a minute, so that it neither wraps nor overflows a longint. }
  start := microseconds - 60000000;
end.
