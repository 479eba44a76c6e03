window.BENCHMARK_DATA = {
 "lastUpdate": 1740819600000,
 "entries": {
  "Benchmark": [
   {
    "commit": {
     "id": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb",
     "message": "Change b\n\nWhy.",
     "timestamp": "2025-03-02T10:00:00+01:00"
    },
    "date": 1740819600000,
    "tool": "cargo",
    "benches": [
     {
      "name": "decode",
      "value": 8500000,
      "unit": "ns/iter"
     }
    ]
   },
   {
    "commit": {
     "id": "cccccccccccccccccccccccccccccccccccccccc",
     "message": "Change c\n\nWhy.",
     "timestamp": "2025-03-03T10:00:00+01:00"
    },
    "date": 1740819600000,
    "tool": "customSmallerIsBetter",
    "benches": [
     {
      "name": "decode",
      "value": 9.5,
      "unit": "ms"
     }
    ]
   },
   {
    "commit": {
     "id": "cccccccccccccccccccccccccccccccccccccccc",
     "message": "Change c\n\nWhy.",
     "timestamp": "2025-03-03T10:00:00+01:00"
    },
    "date": 1740819600000,
    "tool": "pytest",
    "benches": [
     {
      "name": "decode",
      "value": 110,
      "unit": "iter/sec"
     }
    ]
   }
  ],
  "GPU": [
   {
    "commit": {
     "id": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
     "message": "Change a\n\nWhy.",
     "timestamp": "2025-03-01T10:00:00+01:00"
    },
    "date": 1740819600000,
    "tool": "customBiggerIsBetter",
    "benches": [
     {
      "name": "decode",
      "value": 70,
      "unit": "points"
     }
    ]
   }
  ]
 }
}
