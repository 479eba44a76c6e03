      # Install what your benchmarks import here.
      - uses: SOURCE
        with:
          # With these two set, your server's agents measure. Without them, this runner does.
          server: ${{ vars.LAPTIME_SERVER }}
          token: ${{ secrets.LAPTIME_TOKEN }}
