problem_format_version: 2023-07-draft
type: [scoring]
limits: &limits {time_limit: 2, memory: 64}
credits: *limits
validator_flags: case_sensitive float_tolerance 1e-6
