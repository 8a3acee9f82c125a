on_reject: break
grader_flags: min
accept_score: 50
range: 0 50
input_validator_flags: n=5
