{ For a generator: randomize takes the seed of the run in place of the time. }
unit inp2out_seed;

interface

procedure randomize;

implementation

uses dos;

var
  seed: cardinal;
  fault: word;

procedure randomize;
begin
  randseed := seed;
  seed := seed + 1;
end;

begin
  val(getenv('INP2OUT_SEED'), seed, fault);
end.
