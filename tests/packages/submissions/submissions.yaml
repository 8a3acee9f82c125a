accepted/{a,b}*:
  permitted: [AC, TLE]
  secret/a: {required: [TLE], score: 5}
