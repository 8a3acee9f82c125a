time_limit: 1.5
memory_limit: 64
infile: ""
n_input: 3
score_type: GroupMin
score_type_parameters: [[0, 1], [100, "00[12]"]]
