{ Contest code uses this unit of Windows for its clock. }
unit mmsystem;
{$mode fpc}

interface

function timegettime: dword;
function timebeginperiod(milliseconds: dword): dword;
function timeendperiod(milliseconds: dword): dword;

implementation

uses windows;

function timegettime: dword; begin exit(gettickcount) end;
function timebeginperiod(milliseconds: dword): dword; begin exit(0) end;
function timeendperiod(milliseconds: dword): dword; begin exit(0) end;

end.
