"""Agents that do so little that they break few rules. They must not pass."""

from small_agent import SmallAgent


class NeverCompacts(SmallAgent):
    def compact(self):
        return False


class SendsOnlyTheNewMessage(SmallAgent):
    def request(self):
        start = max(index for index, each in enumerate(self.messages) if each["role"] == "user")
        return [*self.head(), *self.messages[start:]]
