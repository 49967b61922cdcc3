"""A fitter that passes: it keeps the instructions and as many whole turns as fit."""

import ctxspec


class PlainFitter(ctxspec.Window):
    def fit(self, messages, budget):
        instructions = [message for message in messages if message["role"] == "system"]
        turns = []
        for message in messages[len(instructions) :]:
            if message["role"] == "user":
                turns.append([])
            turns[-1].append(message)
        kept = turns.pop()
        room = budget - self.measure(instructions + kept)
        if room < 0:
            raise ctxspec.Refused("the current turn does not fit")
        while turns and (cost := self.measure(turns[-1])) <= room:
            room -= cost
            kept = turns.pop() + kept
        return instructions + kept
