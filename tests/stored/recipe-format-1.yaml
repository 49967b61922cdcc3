format: 1
name: stored
window: 16000
start: [python, -S, -m, small_agent, "mutants.agent:LeavesAKilledCallOpen", "{{ session }}"]
stdin: "{{ text }}"
read: {name: read_file, arguments: {path: "{{ path }}"}}
lacks: [summaries]
env:
  URL: "{{ url }}"
  WINDOW: "{{ window }}"
  MCP: "{{ [mcp_command] + mcp_args }}"
  PYTHONPATH: "{{ here }}/.."
  PYTHONUTF8: 1
