"""Tables for bisections."""
