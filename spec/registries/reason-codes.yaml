registry: reason-codes
title: Why an item was included, deferred or left out
origin: TokenPak, Pak Reason Codes (pak-reason-codes-v1)
categories:
  task: The task itself calls for the item.
  match: The item is related to the task by topic, role or scope.
  recency: The item is tied to something recent.
  authority: The item binds the work.
  shape: The item's form affects how it should be sent.
  exclude: The item was left out. This is a tag, and hides nothing.
entries:
  - code: current_task
    category: task
    meaning: The request names the item by id, anchor or title.
    example_weight: [1.0, 1.0]
  - code: mandatory
    category: task
    meaning: Configuration or policy requires the item.
    example_weight: [1.0, 1.0]
  - code: acceptance_criteria
    category: task
    meaning: The item says what the finished task must satisfy.
    example_weight: [0.8, 1.0]
  - code: user_pinned
    category: task
    meaning: The user pinned the item.
    example_weight: [1.0, 1.0]
  - code: agent_role_match
    category: match
    meaning: The item's topic or project suits the role of the agent that asks.
    example_weight: [0.6, 0.9]
  - code: task_type_match
    category: match
    meaning: The item is relevant to this type of task, such as a review or a plan.
    example_weight: [0.5, 0.8]
  - code: direct_file_match
    category: match
    meaning: The item points at a file that the task covers.
    example_weight: [0.7, 1.0]
  - code: direct_test_match
    category: match
    meaning: The item points at a test file that the task covers.
    example_weight: [0.7, 1.0]
  - code: dependency_match
    category: match
    meaning: The item concerns something that the task's code depends on.
    example_weight: [0.4, 0.7]
  - code: workflow_relevant
    category: match
    meaning: The item is relevant to the current workflow, such as a release or an audit.
    example_weight: [0.5, 0.8]
  - code: recently_modified
    category: recency
    meaning: The item changed within the period that the caller counts as recent.
    example_weight: [0.4, 0.7]
  - code: recent_failure_link
    category: recency
    meaning: The item is linked to a recent failed build, incident or defect.
    example_weight: [0.7, 1.0]
  - code: standard_applies
    category: authority
    meaning: The item cites an adopted standard that covers the task.
    example_weight: [0.8, 1.0]
  - code: governance_constraint
    category: authority
    meaning: The item is a binding decision or an invariant.
    example_weight: [1.0, 1.0]
  - code: risk_relevant
    category: authority
    meaning: The item points out a risk of the task.
    example_weight: [0.7, 1.0]
  - code: prior_success_pattern
    category: authority
    meaning: The item records an accepted solution to a similar task.
    example_weight: [0.6, 0.9]
  - code: compressed_summary_available
    category: shape
    meaning: A shorter form exists and should be sent instead.
    example_weight: [0.5, 0.8]
  - code: large_raw_context
    category: shape
    meaning: The full item is larger than the budget, so it needs shortening or deferring.
    example_weight: [0.5, 1.0]
  - code: available_on_request
    category: shape
    meaning: The item is left out for now, and can be fetched when asked for.
    example_weight: [0.3, 0.6]
  - code: stable_context
    category: shape
    meaning: The item stays the same from one conversation to the next, so it caches well.
    example_weight: [0.6, 1.0]
  - code: reusable_context
    category: shape
    meaning: The item serves many tasks of a project.
    example_weight: [0.6, 1.0]
  - code: cache_ordering_candidate
    category: shape
    meaning: The item may be placed where it keeps the cached prefix stable.
    example_weight: [0.6, 1.0]
  - code: low_task_match
    category: exclude
    meaning: The item scored under the caller's threshold for the task.
    example_weight: [0.0, 0.4]
  - code: unrelated_domain
    category: exclude
    meaning: The item belongs to another project or topic.
    example_weight: [0.0, 0.3]
  - code: stale_context
    category: exclude
    meaning: The item is too old, or something newer replaces it.
    example_weight: [0.0, 0.3]
  - code: duplicate_context
    category: exclude
    meaning: An included item has the same content.
    example_weight: [0.0, 0.2]
  - code: excluded_by_budget
    category: exclude
    meaning: There was no room for the item in the budget.
    example_weight: [0.0, 0.5]
  - code: excluded_by_policy
    category: exclude
    meaning: A rule on sensitivity, scope or permission excludes the item.
    example_weight: [0.0, 0.2]
