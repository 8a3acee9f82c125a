# Limits: 2 s and 64 MiB
checker: {name: bridged, args: {files: [a.cpp], type: testlib, flags: [-DA]}}
test_cases:
- {in: 1.in, out: 1.out, points: 0}
- {points: 30, batched: [{in: 2.in, out: 2.out}]}
- {points: 70, dependencies: [1], generator: a.cpp, batched: [{generator_args: [1]}]}
