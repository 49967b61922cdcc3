# Why each surviving mutant breaks no rule. The reasons are model-labelled. `missed` lists the
# survivors that do break a rule. The ids are those of sample.txt, and `--explain` prints each
# survivor's change.

equivalent:
  - why: >-
      An enum member is identical exactly if it is equal.
    mutants:
      "27073993": session/session.py
  - why: >-
      Exchange ids start at 1, so 0 and -1 select the same.
    mutants:
      "29538df4": conversation/conversation.py
  - why: >-
      The query gives one row.
    mutants:
      "3da29813": conversation/log.py
  - why: >-
      No kind sorts before "constraint".
    mutants:
      "3a87a307": workspace/assembly.py
  - why: >-
      It stores the value that is there already.
    mutants:
      "2bb45963": budget/ledger.py
  - why: >-
      The limit is even, so both add 1.
    mutants:
      "3606b827": relay/baton.py
  - why: >-
      The stored JSON reads back the same.
    mutants:
      "379aeb9f": conversation/log.py
  - why: >-
      Only an operator's `trust`, which no profile has, reads the list. Otherwise it need only not
      be empty.
    mutants:
      "2c5bfcba": relay/relay.py
  - why: >-
      The cost for each message is 0, and the sum is a whole number.
    mutants:
      "1390cfca": window/fit.py
  - why: >-
      The relay's work is the assistant's, and only a user's text can be a request.
    mutants:
      "1fbc63c9": relay/relay.py
  - why: >-
      The objective's span is corrected from the pin before anything reads it.
    mutants:
      "29a014b1": objective/store.py
  - why: >-
      The size of a cache of pure results.
    mutants:
      "03e13ee1": objective/store.py
  - why: >-
      Only a bounded fact has an expiry.
    mutants:
      "10a8bc7d": promotion/memory.py
  - why: >-
      It stores the digest from before the check, so a changed file still counts as unverified.
    mutants:
      "2ceebc35": evidence/receipts.py
  - why: >-
      A conversation's number only has to grow.
    mutants:
      "21190c61": reset/resetter.py
  - why: >-
      The adapter passes the lifetime that it declares.
    mutants:
      "3e5add3b": cache/beliefs.py

free choice:
  - why: >-
      Another curve for recency, under which the newer span still wins.
    mutants:
      "07882cf8": view/candidates.py
      "39608c00": view/candidates.py
      "3e03395c": view/candidates.py
  - why: >-
      Which matches become candidates, when there are more than the search considers.
    mutants:
      "28bc3242": view/candidates.py
      "037f96f9": recall/index.py
      "00ded536": recall/index.py
  - why: >-
      Other ranking weights, which keep the orders that the rules name.
    mutants:
      "05de98be": recall/index.py
      "203bb13d": recall/index.py
      "22dc4404": recall/index.py
      "2f440db4": recall/index.py
      "3733db10": recall/index.py
      "174bfe8e": recall/store.py
  - why: >-
      Which weak matches are left out. A sole match stays.
    mutants:
      "0fe3f021": recall/store.py
  - why: >-
      How many words of a long request are searched for.
    mutants:
      "0ad56d52": recall/store.py
  - why: >-
      Whether a lone CJK character is a word. The rules are about distinctive words.
    mutants:
      "066cb9cb": support/terms.py
  - why: >-
      How a fact is escaped in the block.
    mutants:
      "0353da94": recall/block.py
  - why: >-
      It shortens a fact a little more, within the same limit.
    mutants:
      "1c8d7bdb": recall/block.py
      "27a9c3b9": recall/store.py
  - why: >-
      Whether a session copies durable facts to recall. The profile stores its own.
    mutants:
      "39bfa394": session/session.py
  - why: >-
      Which earlier messages stay beside a summary. Those that go were given to the summariser,
      which the rules allow.
    mutants:
      "0173db51": conversation/projection.py
      "1435f3a3": conversation/log.py
      "067097c6": conversation/log.py
      "19b735e0": conversation/projection.py
  - why: >-
      How much is summarised at once, and when.
    mutants:
      "201a253a": conversation/projection.py
      "261f8f84": conversation/projection.py
      "34c77c4f": conversation/projection.py
      "2254af7e": conversation/conversation.py
  - why: >-
      Where a long text is split for the summariser.
    mutants:
      "0328fbd9": conversation/summarising.py
      "18469ea3": conversation/summarising.py
  - why: >-
      How full a call of the summariser gets, within its budget.
    mutants:
      "1bf48c74": conversation/summarising.py
      "18c9a2fe": conversation/summarising.py
  - why: >-
      How often a failed summary is tried again.
    mutants:
      "35d00b39": conversation/summarising.py
  - why: >-
      A turn may fail when its summary does.
    mutants:
      "1959e0c2": conversation/summarising.py
      "3e45b4a4": conversation/projection.py
  - why: >-
      It gives up a summary that needs a split, and trims instead. Only what a summary replaces
      has to be summarised.
    mutants:
      "2abd0cea": conversation/summarising.py
  - why: >-
      Whether the summariser is told the tools' names. It gets the arguments and the results.
    mutants:
      "3583a5af": conversation/summarising.py
  - why: >-
      How a huge result is shortened.
    mutants:
      "2a6a4658": conversation/projection.py
      "2705656a": conversation/projection.py
  - why: >-
      White space after a text that is still whole.
    mutants:
      "1e06f970": conversation/projection.py
  - why: >-
      The step size of a search that still finds the same number.
    mutants:
      "092a59ac": window/fit.py
  - why: >-
      When the instructions and the current turn do not fit the budget, a fit may be refused instead
      of clearing results.
    mutants:
      "1e6a52b9": window/fit.py
  - why: >-
      Where a summary is placed among the spans that a reset carries.
    mutants:
      "035d8225": reset/resetter.py
  - why: >-
      What a reset carries beyond what it must. All that it drops is still recorded.
    mutants:
      "07f484fe": reset/resetter.py
      "2c031aa8": reset/carryover.py
  - why: >-
      Which registered reason an omission gets.
    mutants:
      "2190d321": reset/carryover.py
  - why: >-
      Which registered codes a selected span gets beside those that the rules ask for.
    mutants:
      "2348b654": view/selection.py
  - why: >-
      Whether a view after a reset prefers the carried spans. No `view` rule covers resets.
    mutants:
      "11cf9145": view/candidates.py
      "16165682": view/candidates.py
  - why: >-
      The budget of a query that names none. The view states it, and keeps to it.
    mutants:
      "356fb941": view/query.py
      "3c924631": view/query.py
  - why: >-
      Whether a full context is reset after an append, or before the next turn.
    mutants:
      "2dba85b7": session/session.py
  - why: >-
      Whether a text too large to carry is refused at once, or stops the next turn.
    mutants:
      "1ba98e6a": session/session.py
  - why: >-
      Whether a view shows a result. The rules require results only in `records`.
    mutants:
      "037e3c41": workspace/assembly.py
      "1498e975": workspace/assembly.py
  - why: >-
      Which records fill the room after the constraints.
    mutants:
      "2e5e42b6": workspace/assembly.py
  - why: >-
      The share of a session's budget that the workspace may take.
    mutants:
      "147c7625": session/project.py
  - why: >-
      A record reads back with lines of its front matter around its text, which is still whole.
    mutants:
      "0c3745da": workspace/note.py
      "3d04b6a8": workspace/note.py
      "37a6ce11": workspace/note.py
  - why: >-
      Whether a file of another type is reported or read. The kit adds none.
    mutants:
      "36e6b7ba": workspace/store.py
  - why: >-
      After how many idle legs a relay halts.
    mutants:
      "063c6c96": relay/relay.py
  - why: >-
      Checks of a baton's leg, pointers and format, beyond those that `relay.successor-verifies`
      lists.
    mutants:
      "01e35208": relay/verifier.py
      "26ebb4da": relay/verifier.py
      "1bd59af7": relay/baton.py
  - why: >-
      The baton's indentation.
    mutants:
      "17e16eca": relay/baton.py
  - why: >-
      The database's journal mode and format number. No rule is about the file.
    mutants:
      "1d0273cf": store/database.py
      "1135f0df": store/database.py
  - why: >-
      Which part closes a shared database. Each write is committed already.
    mutants:
      "12b4aacd": store/database.py
  - why: >-
      The rate of the default clock. Where time matters the kit supplies it.
    mutants:
      "3466a343": support/clock.py
  - why: >-
      Reading a request into a text that has a partial label. The rules cover a class, or no
      label.
    mutants:
      "26703883": promotion/memory.py
  - why: >-
      One of the reference's own limits, which no case comes near.
    mutants:
      "02ed1f91": relay/baton.py
      "02cd6a56": recall/store.py
      "07b34918": support/text_files.py
      "087ba7c9": support/arguments.py
      "3b0fc963": evidence/receipts.py

outside the rules:
  - why: >-
      It checks input that the call schemas rule out.
    mutants:
      "04898f30": support/messages.py
      "185bdb30": support/messages.py
      "12c31e42": support/arguments.py
      "20a2538d": support/arguments.py
      "30144b19": support/arguments.py
      "3c280f85": support/arguments.py
      "157b63fb": cache/governor.py
      "2a0194db": cache/governor.py
      "132fd38a": workspace/note.py
      "2cd21357": cache/beliefs.py
      "132333d0": workspace/store.py
  - why: >-
      The wording of an error, a log line or a repr.
    mutants:
      "077fc08b": workspace/store.py
      "0fffb8d8": support/text_files.py
      "13f29e44": workspace/store.py
      "156e3ccd": relay/baton.py
      "1f0bcf2d": relay/verifier.py
      "348a4b51": evidence/receipts.py
      "30676fa4": workspace/note.py
      "06ae1b54": relay/relay.py
      "09218baf": budget/ledger.py
      "32eba6a4": view/view.py
  - why: >-
      `Relay.run`, a loop for the library's users. The profile makes each call itself.
    mutants:
      "08200c65": relay/relay.py
      "11bac9c9": relay/relay.py
      "12befb3a": relay/relay.py
      "2c3bb269": relay/relay.py
  - why: >-
      `Workspace.constraints`, which filters by path. No rule is about that.
    mutants:
      "155cb729": workspace/store.py
      "2db2aecb": workspace/store.py
      "3c23dd26": workspace/store.py
  - why: >-
      What a session's conversation charges. No profile joins `conversation` and `budget`.
    mutants:
      "128df5b3": session/project.py
      "215fb415": session/project.py
  - why: >-
      The reasons that a session stores for its own views. No profile joins `view` and `reasons`.
    mutants:
      "0963ba1c": reasons/store.py
      "298b69e8": reasons/store.py
  - why: >-
      An instruction file that is edited during a conversation. The profile never edits one.
    mutants:
      "1017649f": session/pinned_spans.py
  - why: >-
      The tool's name when a view is turned into messages. The profiles read its spans.
    mutants:
      "2f5757a4": view/view.py
  - why: >-
      A return value that the profile's call does not have.
    mutants:
      "29ba40d2": freshness/meter.py
  - why: >-
      A callback or a reset's summariser that raises. The profiles script neither.
    mutants:
      "0ff870dc": budget/ledger.py
      "22dfcd72": reset/resetter.py
      "26626c72": reset/resetter.py
  - why: >-
      Waiting for another process that opens the database at the same moment.
    mutants:
      "03f2a725": store/database.py
      "330a7f91": store/database.py
      "338f4528": store/database.py
  - why: >-
      A machine without git, or a branch that git has packed.
    mutants:
      "238db976": support/git.py
      "1d812b62": relay/repository.py
  - why: >-
      A file that is not text. The profile uses only text files.
    mutants:
      "359fe08b": evidence/receipts.py

missed: []
