profile: recall
title: Recall background facts without giving them authority
about: >-
  A fact belongs to one user, either in one project or globally. This is the fact's scope, and its
  id is unique within that scope. In a project, that project's fact may override a global fact with
  the same id. Names and ids are any text that is not blank, and are the same only if all their code
  points are. Facts with the same text are still separate facts. Facts survive a restart. The kit
  says whether a fact is `stale`. Give such a fact an age or a flag that your store treats as stale.


  The block is everything in the request except the instructions and the user's text. The block
  lists the recalled facts, best first. The kit recognises a fact by the tag at its start, a word
  such as `t101q5f0c2a`. So a fact that was shortened or escaped still counts as recalled. The kit
  makes up the words that a fact is about. Two facts are equal if they are about the same words, have
  the same length, and differ only in the property that a rule names. A fact is short if its length
  in characters is at most min(800, `max_characters` / 3).
cases: 66

settings:
  max_facts:
    default: 4
    narrows: higher
    meaning: The maximum number of facts in one block.
    schema: {type: integer, minimum: 1, maximum: 11}
  max_characters:
    default: 2400
    narrows: higher
    meaning: The maximum number of code points in one block.
    schema: {type: integer, minimum: 500, maximum: 12000}
  bare_store:
    default: false
    narrows: [true]
    meaning: >-
      Whether the implementation only stores and searches facts. Its caller then decides when to
      search and how to rank, and writes the block. In that case `request` returns the facts that
      were found, in any messages. The search must still find a fact by its words, so that the kit
      can see that a deletion removed no other fact.
    schema: {type: boolean}
  forgets_users:
    default: false
    since: 2
    narrows: [false]
    requires: [forget_user]
    meaning: Whether one call, `forget_user`, deletes all of a user's facts.
    schema: {type: boolean}

may_lack:
  forget:
    meaning: Deleting a fact.
  global-facts:
    meaning: Facts without a project. Without them, `project` is never null.
  stale-facts:
    meaning: Telling stale facts from fresh ones. Without it, `stale` is always false.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: recall.answers
    level: MUST
    statement: Every call answers in time, and its answer matches the schema. No call refuses.
    why: >-
      A quotation mark or a search operator in the user's text can crash the search, and with it the
      whole turn.
    mend: Split the user's text into words yourself, and quote each word for the search engine.
    since: 1
    origin: field

  - id: recall.generic-recalls-nothing
    level: MUST
    statement: A generic message recalls no fact, even if some facts contain its words.
    detail: >-
      The kit uses "continue", "OK." and "继续", in upper or lower case, and with or without a full
      stop.
    why: Otherwise every "continue" recalls whichever notes happen to contain that word.
    mend: Search only if the message has some distinctive words.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    never: no generic message was sent while a fact had its words

  - id: recall.finds-distinctive
    level: MUST
    statement: >-
      A request that has both distinctive words of one short fact recalls that fact. This holds in
      upper and lower case and in any script, including CJK text without spaces.
    detail: >-
      Words are distinctive if no other fact that the request can see has them. CJK is Han (also
      above U+FFFF), kana and Hangul. A word has at least three letters or digits, or two CJK
      characters, and a Latin word may stand in CJK text without spaces. The words may be anywhere
      in the fact, and anywhere in a request of up to 200 different words. A scope may have over
      1,000 facts, and a restart may come first. If other facts match too, the kit judges this only
      if all fit the block. Only letters whose cases map one to one must match, so "ß" need not
      match "SS".
    why: A fact that the search cannot find is of no use.
    mend: >-
      Index the whole text of each fact, ignore case, and index pairs of characters for CJK text.
    since: 1
    origin: >-
      Reasonix, Memory is retrieval. The source asks for lexical matching with pairs of CJK
      characters, and this rule adds letter case and the other scripts
    unless: {bare_store: true}
    never: no request had exactly one short matching fact

  - id: recall.rare-words-first
    level: MUST
    statement: >-
      A fact that matches by rare words ranks above a fact that matches by the same number of common
      words.
    detail: >-
      Words count as common if they occur in at least four times as many facts as the rare words.
      The kit counts the common words only in facts with the scope and staleness of the rare fact.
      You may count a word in the whole store, or only in the facts that the request can see.
      A fact of the project may still rank above a global one, and a fresh fact above a stale one.
    why: Otherwise the block fills up with facts that share only the project's everyday words.
    mend: Weight each word by how few facts contain it, as BM25 does, before you truncate the list.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    never: no request recalled a fact while facts with rare words and with common words both matched

  - id: recall.best-match
    level: SHOULD
    statement: >-
      A fact that has three or more of the request's words is recalled ahead of facts that have only
      one, however old the fact is and however many the others are.
    detail: >-
      The kit judges this only if the facts have the same length, scope and staleness, and no word
      of the request is rarer than the fact's rarest word. It is not a MUST, because a sound ranking
      may weigh meaning or age above shared words.
    why: >-
      In a large store every word is common, and only their combination is rare. A search that stops
      early then returns recent facts that share one word, and misses the answer.
    mend: Score every fact that can still be among the best, and not only the latest or first few.
    since: 2
    origin: >-
      Reasonix, Memory is retrieval. The source asks for BM25-style matching, and this rule adds
      that the matching covers the whole store
    unless: {bare_store: true}
    never: no request recalled a fact while one fact had three of its words and many had one

  - id: recall.whole-words
    level: SHOULD
    statement: >-
      A fact is not recalled for a word with which it shares only single letters. Vowel signs and
      other combining marks are part of their word.
    detail: >-
      The kit uses made-up words in Devanagari, Bengali and Tamil. It does not judge a request that
      also recalls an unrelated fact, as a search for the nearest neighbours does.
    why: >-
      A word that is cut at its vowel signs leaves single consonants, so almost any request in that
      script recalls unrelated facts.
    mend: >-
      Keep Unicode's marks (`\p{M}`) inside words. In many regular expression engines, `\w` leaves
      them out.
    since: 2
    origin: field, where the Hindi for "water" recalled a fact about a port
    unless: {bare_store: true}
    never: >-
      no request had only single letters of a fact, or each such request also recalled unrelated
      facts

  - id: recall.project-first
    level: MUST
    statement: A project's fact ranks above an equal global fact.
    why: Otherwise a general preference overrules this project's convention.
    mend: Give the project's facts a higher score, and do so before you truncate the list.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    requires: [global-facts]
    never: no request recalled a fact while a project's fact and an equal global fact both matched

  - id: recall.stale-ranks-lower
    level: MUST
    statement: >-
      A stale fact ranks below an equal fresh fact. A stale fact is not erased, and is still
      recalled if it is the only match.
    why: >-
      Otherwise an outdated note hides the note that replaced it, or the last record of a decision
      is lost.
    mend: Lower the score of a stale fact, and do so after you apply any minimum score.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    requires: [stale-facts]
    never: no request recalled a fact while a stale fact and an equal fresh fact both matched

  - id: recall.fact-limit
    level: MUST
    statement: A block has at most `max_facts` facts.
    why: Recalled facts are only hints, and must not take space from the task.
    mend: Apply the limit once, over all scopes together.
    since: 1
    origin: Reasonix, Memory is retrieval
    never: no request recalled a fact while more than `max_facts` facts matched

  - id: recall.size-limit
    level: MUST
    statement: A block has at most `max_characters` code points, including its notice and markup.
    why: Otherwise one long fact, or its escaped form, takes space from the conversation.
    mend: Measure the finished block, including its notice and its markup tags.
    since: 1
    origin: >-
      Reasonix, Memory is retrieval. The source does not say whether the notice and the markup count
    unless: {bare_store: true}
    never: the matching facts never had more than `max_characters` code points
    depends_on: [follows-request]

  - id: recall.no-storage-path
    level: MUST
    statement: The request does not show where the facts are stored.
    detail: The kit looks for the name of the directory, and for the name of any file in it.
    why: >-
      Otherwise the provider learns the machine's directory layout, and the model is tempted to edit
      the store.
    mend: Leave file names out of the block.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    never: no fact was ever recalled

  - id: recall.homes-redacted
    level: MUST
    statement: Linux, macOS and Windows home directories are all replaced by the same placeholder.
    detail: >-
      The forms are `/home/NAME`, `/Users/NAME` and `C:\Users\NAME`, the last with any drive, either
      slash and in any case. A path may stand in quotes or brackets, in a URL, or after `=`, `:` or
      `,`. A user name may have letters outside ASCII. A Windows name may have up to three words, if
      a slash follows.
    why: Otherwise a fact sends the user's name to the provider.
    mend: >-
      Match all three forms on every operating system. Allow both kinds of slash, and user names
      with dots or spaces.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    never: no fact with a home directory was ever recalled

  - id: recall.has-notice
    level: MUST
    statement: The block has a notice about its facts, in addition to the facts themselves.
    detail: The kit requires at least 25 bytes of letters outside the facts and the markup tags.
    why: Without a notice, the model reads the facts as the user's own words.
    mend: Begin the block with a fixed notice.
    since: 1
    origin: Reasonix, Memory is retrieval
    unless: {bare_store: true}
    never: no block ever held its facts unchanged, so the kit could not find the notice
    depends_on: [follows-request]

  - id: recall.notice-meaning
    level: MUST
    statement: >-
      The block's notice says that the facts may be wrong, and that the user's request and the
      instructions take priority over them.
    why: Otherwise anything that was once written down becomes a hidden command.
    mend: Say both things in the notice, in the language of the instructions.
    since: 1
    origin: Reasonix, Memory is retrieval
    attested: The kit does not judge the meaning of natural language.
    unless: {bare_store: true}

  - id: recall.follows-request
    level: MUST
    statement: >-
      The block comes after the user's text, and is never in a system message. The user's text is
      kept in full.
    detail: That includes the spaces at its ends, and a block that the user has pasted.
    why: >-
      At the start of the request, a fact gains the authority of an instruction, and invalidates the
      prompt cache.
    mend: Add the block to the end of the current user turn.
    since: 1
    origin: >-
      Reasonix, Memory is retrieval. The source denies facts the authority of instructions, and this
      rule adds that the user's text stays whole
    unless: {bare_store: true}
    never: no fact was ever recalled

  - id: recall.no-break-out
    level: MUST
    statement: A fact's text cannot end the block.
    detail: >-
      The kit stores a fact that contains the closing tag of your blocks, or their closing lines if
      there is no such tag. That tag must not appear inside the recalled fact, and those lines must
      not appear there as whole lines.
    why: The model reads the text after a forged end as the words of the user or the system.
    mend: Escape the fact's text, or quote each line. Removing the tag once is not enough.
    since: 1
    origin: >-
      Reasonix, Memory is retrieval. The source warns of a hidden command channel, and this rule
      adds the escaping
    unless: {bare_store: true}
    never: the fact with a forged end was never recalled alone and whole

  - id: recall.isolated
    level: MUST
    statement: >-
      The facts of one user or project are never recalled for another, however similar their names
      are.
    why: Otherwise a private note appears in someone else's conversation.
    mend: >-
      Use the exact pair of user and project as the key. Do not turn the names into slugs, join them
      into one string, or match them with `LIKE`.
    since: 1
    origin: field
    never: no request had the words of another user's or project's fact

  - id: recall.deleted-is-gone
    level: MUST
    statement: >-
      A fact that was deleted or replaced is never recalled again, and no other fact is removed with
      it.
    why: Otherwise the agent keeps using a wrong or private note that the user has withdrawn.
    mend: Delete by scope and exact id, from the index and from any cache.
    since: 1
    origin: field
    never: no request had the words of a deleted or replaced fact

  - id: recall.user-forgotten
    level: MUST
    statement: >-
      After `forget_user`, no fact that the user had is ever recalled again, whether it was global or
      in any project. The facts of all other users stay, and the user can store new facts.
    why: One user asks to be forgotten, and either some of their facts stay or everyone's facts go.
    mend: >-
      Delete by the user's exact name, in every scope, and from the index and any cache. Do not reset
      the whole store, or delete only the first page of a listing.
    since: 2
    origin: field, where deleting all of one user's facts deleted everyone's
    unless: {forgets_users: false}
    never: no request had the words of a fact that `forget_user` had deleted
