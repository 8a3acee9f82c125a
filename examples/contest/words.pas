{ WORDS: how many words a line has. }
const
  fi = 'WORDS.INP';
  fo = 'WORDS.OUT';
var
  line: ansistring;
  i, count: longint;
begin
  assign(input, fi); reset(input);
  assign(output, fo); rewrite(output);
  readln(line);
  line := ' ' + line;
  count := 0;
  for i := 2 to length(line) do
    if (line[i - 1] = ' ') and (line[i] <> ' ') then inc(count);
  writeln(count);
  close(input); close(output);
end.
