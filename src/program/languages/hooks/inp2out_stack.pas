{ The stack check of Free Pascal has a small limit of its own. Without it, the memory limit decides. }
unit inp2out_stack;
{$mode fpc}{$s-}{$r-}{$q-}

interface

implementation

initialization
  stacklength := ptruint(stackbottom) + stacklength;
  stackbottom := nil;
end.
