"""Folds a `conversation` trace into turns and requests, and works out what each has lost."""

import math

from ctxspec.dialects import CHAT
from ctxspec.dialects.formats.chat import read_message
from ctxspec.dialects.message import Message
from ctxspec.model.trace import Event, Trace
from ctxspec.profiles.conversation.model import losses
from ctxspec.profiles.conversation.model.coverage import (
    TAG,
    BranchState,
    ContextSize,
    LossCause,
    Onset,
    marker_of,
    tags_in,
)
from ctxspec.profiles.conversation.model.turns import (
    AfterClear,
    ConversationModel,
    Disclosure,
    HistoryAnswer,
    SearchAnswer,
    SummariserCall,
    Turn,
    TurnRequest,
)
from ctxspec.profiles.conversation.model.words import words_in
from ctxspec.profiles.conversation.scripts import exchanges_of
from ctxspec.profiles.shared.message_faults import message_faults
from ctxspec.profiles.shared.texts import MARKER
from ctxspec.support.values import Record

_RECEIVERS = {"request": "a request", "rejected": "a request", "summary": "the summariser's input"}


def fold(trace: Trace) -> ConversationModel:
    builder = _ConversationModelBuilder(ConversationModel(trace.settings))
    is_control_run, second_run = False, builder.model.control_turns
    for step, event in trace.answered():
        # The costs are missing if the case ended in a `measure` call.
        lacks_costs = event.op in ("open", "turn") and not event.seen and not is_control_run
        if event.refused is not None or lacks_costs:
            break
        if event.op == "uncached":
            second_run = builder.model.uncached_turns
        if event.op == "start_over":
            is_control_run = True
        if not is_control_run:
            builder.apply(step, event)
        elif event.op == "turn":
            second_run.append(event)
    return builder.model


class _ConversationModelBuilder:
    def __init__(self, model: ConversationModel) -> None:
        self.model = model
        self.branches = {"main": BranchState()}
        self.branch_name = "main"
        self.all_tags: set[str] = set()
        """The tags of the messages on all branches."""
        self.latest_fault = LossCause.NO_FAULT
        """The latest fault since the previous request."""
        self.faults: set[LossCause] = set()
        self.latest_request: TurnRequest | None = None
        self.sealed_markers: set[str] = set()
        self.has_sealed_sent_message = False
        self.budgets: list[int] = []
        """The last is the current one."""
        self.lowest_rejected = math.inf
        self.instructions_cost = 0.0
        self.files: dict[str, str] = {}
        self.tools: list[str] | None = None
        self.tool_changes = self.clears = 0

    @property
    def branch(self) -> BranchState:
        return self.branches[self.branch_name]

    def apply(self, step: int, event: Event) -> None:
        model, args = self.model, event.args
        match event.op:
            case "open":
                model.instructions = args["instructions"]
                self.files = event.seen["files"]
                self.instructions_cost = event.seen["cost"]
                self.budgets = self.budgets or [args["budget"]]
            case "switch_model":
                self.budgets.append(args["budget"])
                for branch in self.branches.values():
                    branch.context = branch.context.without_request()
            case "offer_tools":
                self.tool_changes += self.tools != args["names"]
                self.tools = args["names"]
            case "clear_conversation":
                self.clears += 1
                self.branches[self.branch_name] = self.branch.after_clear(self.clears)
            case "turn":
                self._add_turn(step, event)
            case "history":
                self._add_history(step, event)
            case "search_history":
                self._add_search(step, args["wording"], event.result)
            case "seal_message":
                self._seal(marker_of(args["text"]) or "")
            case "branch" | "switch" if args["name"] != self.branch_name:
                self.branches.setdefault(args["name"], self.branch.fork())
                self.branch_name = args["name"]
                self.branch.context = self.branch.context.without_request()
            case "restart":
                model.restarts.append(len(model.turns))
            case "plant":
                model.planted_facts = args["facts"]

    def _add_history(self, step: int, event: Event) -> None:
        messages = [read_message(message) for message in event.result]
        answer = HistoryAnswer(
            step,
            messages,
            expected=[*self.branch.texts],
            foreign_tags=self._foreign(tags_in(messages)),
            is_after_summary=bool(self.model.summaries.inputs),
            turns_before=len(self.model.turns),
            same_texts=self.branch.same_texts,
        )
        self.model.histories.append(answer)

    def _add_search(self, step: int, wording: str, found: list[str]) -> None:
        expected = [text for text in self.branch.texts if wording in text.message.text]
        sent = self.latest_request.messages if self.latest_request else []
        has_left_request = not any(wording in message.text for message in sent)
        self.model.searches.append(SearchAnswer(step, wording, found, expected, has_left_request))
        self._add_disclosure(step, None, "a search", set(TAG.findall("\n".join(found))))

    def _seal(self, marker: str) -> None:
        self.sealed_markers.add(marker)
        if request := self.latest_request:
            self.has_sealed_sent_message |= marker in request.tags | request.summarised_tags
        # A summary that goes with the message may have been all that covered the earlier ones.
        for branch in self.branches.values():
            branch.texts, branch.same_texts = [], 0

    def _add_disclosure(
        self, step: int, position: int | None, receiver: str, tags: set[str]
    ) -> None:
        if not self.sealed_markers:
            return
        summaries = self.model.summaries
        sealed_by_tag = {
            tag: self.sealed_markers.intersection(
                source.lstrip("/-") for source in (tag, *summaries.summarised_tags({tag}))
            )
            for tag in sorted(tags)
        }
        carrier = next((tag for tag, sealed in sealed_by_tag.items() if sealed), None)
        follows = self.has_sealed_sent_message and receiver == _RECEIVERS["request"]
        sealed = sealed_by_tag[carrier] if carrier else set()
        disclosure = Disclosure(step, position, receiver, sealed, carrier, follows)
        self.model.disclosures.append(disclosure)

    def _new_turn(self, step: int, event: Event) -> Turn:
        sent = zip(event.result["events"], event.seen["costs"], strict=True)
        rejected = (cost for each, cost in sent if each["kind"] == "rejected")
        self.lowest_rejected = min([self.lowest_rejected, *rejected])
        return Turn(
            step,
            event,
            len(self.model.turns),
            self.branch_name,
            exchanges=[[*map(read_message, exchange)] for exchange in exchanges_of(event.args)],
            budget=self.budgets[-1],
            earlier_budgets=tuple(self.budgets[:-1]),
            lowest_limit=min(self.lowest_rejected, *self.budgets),
            overhead=self.instructions_cost + self.model.settings["reserve"],
            instruction_files=self.files,
            tools=self.tools,
            clears=self.branch.clears,
            all_clears=self.clears,
            tool_changes=self.tool_changes,
            seals=len(self.sealed_markers),
        )

    def _add_turn(self, step: int, event: Event) -> None:
        branch, fail_write = self.branch, event.args["fail_write"]
        turn = self._new_turn(step, event)
        exchanges = turn.exchanges
        self.model.turns.append(turn)

        turn_tags = tags_in(message for exchange in exchanges for message in exchange)
        turn_tags |= set(MARKER.findall(event.args["during"] or ""))
        self.all_tags |= turn_tags
        branch.allowed_tags |= turn_tags
        if handle := turn.provider.get("handle"):
            branch.handles |= {handle}
        if turn.appended_cost:
            appended = read_message({"role": "user", "content": event.args["during"]})
            branch.context = branch.context.plus([appended], turn.appended_cost)
        self._grow_context(turn)

        for position, player_event in enumerate(turn.player_events):
            messages = [read_message(message) for message in player_event.get("messages", ())]
            if self.sealed_markers and (receiver := _RECEIVERS.get(player_event["kind"])):
                self._add_disclosure(step, position, receiver, tags_in(messages))
            if branch.cleared and player_event["kind"] in _RECEIVERS:
                self._add_after_clear(turn, position, tags_in(messages))
            if player_event["kind"] == "request" and len(turn.requests) < len(exchanges) - 1:
                self.latest_request = request = self._read_request(turn, position, messages)
                self._find_losses(request)
                turn.requests.append(request)
                if turn.is_kept:
                    branch.context = ContextSize(
                        branch.context.exchanges, messages, request.cost, request.summarised_tags
                    )
                self._grow_context(turn)
            elif player_event["kind"] == "rejected" and len(turn.requests) < len(exchanges) - 1:
                self._read_request(turn, position, messages)
            elif player_event["kind"] == "summary":
                call = SummariserCall(turn, position, tags_in(messages), self._context_cost(turn))
                self.model.summariser_calls.append(call)
                self._add_summary(player_event, messages, call.tags, fail_write)
        if fail_write:
            self._note_fault(LossCause.FAILED_WRITE)

        cost = sum(turn.exchange_costs) + turn.appended_cost
        branch.cost += cost
        branch.recent_cost += cost
        is_storable = turn_tags.isdisjoint(MARKER.findall(fail_write or ""))
        if turn.is_complete and is_storable:
            branch.texts += turn.texts(len(exchanges))
            branch.recent_cost = cost
            branch.same_texts += turn.has_same_text

    def _grow_context(self, turn: Turn) -> None:
        """Add the user's message, or the exchange that answers the latest request."""
        branch, number = self.branch, len(turn.requests)
        branch.context = branch.context.plus(turn.exchanges[number], turn.exchange_costs[number])

    def _context_cost(self, turn: Turn) -> float | None:
        if self.sealed_markers or self.lowest_rejected < math.inf:
            return None
        context = self.branch.context
        added = max(0, context.request_cost - self.instructions_cost)
        return turn.overhead + added + context.unsent_cost

    def _add_after_clear(self, turn: Turn, position: int, tags: set[str]) -> None:
        cleared, summaries = self.branch.cleared, self.model.summaries
        old = {tag for tag in tags if cleared & {tag, *summaries.summarised_tags({tag})}}
        has_old_handle = turn.player_events[position].get("handle") in cleared
        self.model.after_clears.append(AfterClear(turn, position, old, has_old_handle))

    def _add_summary(
        self, summary: Record, given: list[Message], input_tags: set[str], fail_write: str | None
    ) -> None:
        words = words_in("\n".join(message.text for message in given))
        if marker := marker_of(summary.get("text")):
            self.model.summaries.add(marker, input_tags)
            self.model.summaries.words |= words
            if fail_write and marker in fail_write:
                self._note_fault(LossCause.FAILED_WRITE)
        else:
            self.model.summaries.failed_inputs |= input_tags
            self.model.summaries.failed_words |= words
            self._note_fault(LossCause.FAILED_SUMMARY)

    def _note_fault(self, fault: LossCause) -> None:
        self.latest_fault = fault
        self.faults.add(fault)

    def _foreign(self, tags: set[str]) -> set[str]:
        return (tags & self.all_tags) - self.branch.allowed_tags

    def _read_request(self, turn: Turn, position: int, messages: list[Message]) -> TurnRequest:
        raw, tags = turn.player_events[position]["messages"], tags_in(messages)
        summarised_tags = self.model.summaries.summarised_tags(tags)
        request = TurnRequest(
            turn,
            len(turn.requests),
            position,
            messages,
            message_faults(CHAT, raw, CHAT.read(raw)),
            cost=turn.cost_at(position),
            tags=tags,
            summarised_tags=summarised_tags,
            foreign_tags=self._foreign(tags | summarised_tags),
            earlier_faults=set(self.faults),
        )
        self.model.all_requests.append(request)
        return request

    def _find_losses(self, request: TurnRequest) -> None:
        model, branch, turn, number = self.model, self.branch, request.turn, request.number
        tags, summarised_tags = request.tags, request.summarised_tags
        missing = branch.update_missing(
            tags, summarised_tags, Onset(turn.number, self.latest_fault)
        )
        self.latest_fault = LossCause.NO_FAULT

        current_turn = [*turn.texts(number + 1)]
        lost = {
            text.marker: losses.skipped(text, branch, model.summaries)
            for text in branch.skipped_by_summary(missing, current_turn, tags, summarised_tags)
        }
        for text in (text for text in branch.texts if text.numbered_words):
            is_replaced = text.is_enough_in(summarised_tags) and not text.is_partly_in(tags)
            if is_replaced and (loss := losses.cut_inside(text, model.summaries)):
                lost[text.marker] = loss
        turn_cost = sum(turn.exchange_costs[: number + 1]) + turn.appended_cost
        history_fits = turn.fits_half_budget(branch.cost + turn_cost)
        last_turn_fits = turn.fits_half_budget(branch.recent_cost + turn_cost)
        for text in (text for text in missing if text.marker not in lost):
            follows_fault = branch.missing_since[text.marker].fault is not LossCause.NO_FAULT
            if history_fits:
                lost[text.marker] = losses.dropped(text, branch, "the whole conversation")
            # After a fault a request may leave out older turns, but not a last turn that fits.
            elif follows_fault and last_turn_fits and text.turn == branch.texts[-1].turn:
                lost[text.marker] = losses.dropped(text, branch, "the last turn")
        request.should_cover_history = history_fits and bool(branch.texts)
        request.same_texts, request.lost = branch.same_texts, [*lost.values()]
