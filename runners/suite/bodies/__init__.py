"""What each case does. Bodies reach the commit's engine as `laptime_engine`, and import no other part."""
