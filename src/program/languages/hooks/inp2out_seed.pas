{ For a generator: randomize takes the seed of the run in place of the time. }
unit inp2out_seed;
{$Q-}{$R-}

interface

procedure randomize;

implementation

uses dos;

var
  seed: cardinal;
  fault: word;
  process: sizeuint;

procedure randomize;
begin
  randseed := cardinal(interlockedincrement(longint(seed))) - 1;
  { A forked process has a copy of its parent's seed. }
  if getprocessid <> process then
    randseed := randseed xor cardinal(qword(getprocessid) * 2654435761);
end;

begin
  val(getenv('INP2OUT_SEED'), seed, fault);
  process := getprocessid;
end.
