format: 1
install: npm install --global reasonix
version: [reasonix, --version]
start: [reasonix, run, "{{ text }}"]
resume: [reasonix, run, --continue, "{{ text }}"]
acp: [reasonix, acp]
window: 48000
tool:
  name: use_capability
  arguments: {action: call, capability_id: "mcp-tool:kit/lookup", arguments: "{{ arguments }}"}
read: {name: read_file, arguments: {path: "{{ path }}"}}
# It is made for DeepSeek, and knows only that provider's wording.
overflow_message: >-
  This model's maximum context length is {limit} tokens. However, you requested {tokens} tokens
  ({tokens} in the messages, 0 in the completion). Please reduce the length of the messages or
  completion.
env:
  STAND_IN_KEY: "{{ key }}"
  REASONIX_TELEMETRY: 0
  DO_NOT_TRACK: 1
files:
  .reasonix/.env: |
    STAND_IN_KEY={{ key }}
  .reasonix/config.toml: |
    default_model = "stand-in"

    [[providers]]
    name = "stand-in"
    kind = "openai"
    base_url = "{{ url }}/v1"
    model = "{{ model }}"
    api_key_env = "STAND_IN_KEY"
    context_window = {{ window }}

    [[plugins]]
    name = "kit"
    command = {{ mcp_command | tojson }}
    args = {{ mcp_args | tojson }}
