"""The reference library's adapters."""

from ctxspec.adapters.reference.knowledge.conversation import ReferenceConversation
from ctxspec.adapters.reference.knowledge.evidence import ReferenceEvidence
from ctxspec.adapters.reference.knowledge.recall import ReferenceRecall
from ctxspec.adapters.reference.knowledge.workspace import ReferenceWorkspace
from ctxspec.adapters.reference.session.assumptions import ReferenceAssumptions
from ctxspec.adapters.reference.session.budget import ReferenceBudget
from ctxspec.adapters.reference.session.cache import ReferenceCache
from ctxspec.adapters.reference.session.objective import ReferenceObjective
from ctxspec.adapters.reference.session.promotion import ReferencePromotion
from ctxspec.adapters.reference.session.relay import ReferenceRelay
from ctxspec.adapters.reference.session.reset import ReferenceReset
from ctxspec.adapters.reference.session.view import ReferenceView
from ctxspec.adapters.reference.standalone.freshness import ReferenceFreshness
from ctxspec.adapters.reference.standalone.reasons import ReferenceReasons
from ctxspec.adapters.reference.standalone.window import ReferenceWindow

__all__ = [
    "ReferenceAssumptions",
    "ReferenceBudget",
    "ReferenceCache",
    "ReferenceConversation",
    "ReferenceEvidence",
    "ReferenceFreshness",
    "ReferenceObjective",
    "ReferencePromotion",
    "ReferenceReasons",
    "ReferenceRecall",
    "ReferenceRelay",
    "ReferenceReset",
    "ReferenceView",
    "ReferenceWindow",
    "ReferenceWorkspace",
]
