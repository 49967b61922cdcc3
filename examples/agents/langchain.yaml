format: 1
install: pip install langchain langchain-openai langgraph-checkpoint-sqlite
version: [python3, -c, "import langchain; print(langchain.__version__)"]
start: [python3, "{{ here }}/langchain_agent.py", "{{ session }}"]
stdin: "{{ text }}"
window: 32000
read: {name: read_file, arguments: {path: "{{ path }}"}}
env:
  OPENAI_BASE_URL: "{{ url }}/v1"
  OPENAI_API_KEY: "{{ key }}"
  MODEL: "{{ model }}"
  WINDOW: "{{ window }}"
  LANGSMITH_TRACING: false
  PYTHONUTF8: 1
