      - name: Install Laptime, without torch
        run: |
          python3 -I -m venv "$RUNNER_TEMP/laptime"
          "$RUNNER_TEMP/laptime/bin/pip" install --quiet SOURCE
      # Install what your benchmarks import here.
      - name: Compare
        run: |
          exec "$RUNNER_TEMP/laptime/bin/python" -I -m laptime ci
        env:
          LAPTIME_FORGE_TOKEN: ${{ github.token }}
          # With these two set, your server's agents measure. Without them, this runner does.
          LAPTIME_SERVER: ${{ vars.LAPTIME_SERVER }}
          LAPTIME_TOKEN: ${{ secrets.LAPTIME_TOKEN }}
