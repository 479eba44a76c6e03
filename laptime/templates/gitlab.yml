# Laptime for GitLab CI. Set these CI variables, masked, and untick Protect variable, or merge requests won't get them:
#   LAPTIME_FORGE_TOKEN             an access token with the scope api, for the comment
#   LAPTIME_SERVER, LAPTIME_TOKEN   to have your server's agents measure, and not this runner
laptime:
  stage: test
  image: python:3.12
  variables:
    LAPTIME_SOURCE: "https://github.com/OWNER/laptime"
    LAPTIME_REF: "main"
  rules:
    # A push to a merge request supersedes its job. A push to the branch never cancels another's.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      interruptible: true
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tool=$(mktemp -d)
    - git clone --quiet --depth 1 --branch "$LAPTIME_REF" -- "$LAPTIME_SOURCE" "$tool/source"
    - python3 -m venv "$tool/venv"
    - |
      "$tool/venv/bin/pip" install --quiet --requirement "$tool/source/requirements/server.txt"
      "$tool/venv/bin/pip" install --quiet --no-deps "$tool/source"
    # Install what your benchmarks import here.
    - |
      "$tool/venv/bin/laptime" ci --summary laptime.md
  artifacts:
    when: always
    paths: [laptime.md]
