format: 1
install: npm install --global @openai/codex
version: [codex, --version]
start: [codex, exec, --skip-git-repo-check, "{{ text }}"]
resume: [codex, exec, --skip-git-repo-check, resume, --last, "{{ text }}"]
tool: {name: lookup, namespace: mcp__kit}
env:
  STAND_IN_KEY: "{{ key }}"
  DO_NOT_TRACK: 1
files:
  .codex/config.toml: |
    model = "{{ model }}"
    model_provider = "stand-in"
    model_context_window = {{ window }}
    check_for_update_on_startup = false
    web_search = "disabled"
    sandbox_mode = "read-only"

    [analytics]
    enabled = false

    [feedback]
    enabled = false

    [features]
    plugins = false
    apps = false
    daemon_auto_start = false
    daemon_updates = false

    [model_providers.stand-in]
    name = "stand-in"
    base_url = "{{ url }}/v1"
    env_key = "STAND_IN_KEY"
    wire_api = "responses"

    [mcp_servers.kit]
    command = {{ mcp_command | tojson }}
    args = {{ mcp_args | tojson }}
    required = true
