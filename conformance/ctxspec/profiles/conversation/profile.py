from ctxspec.profiles.conversation import cases, checks, drawing, driver, model, plans
from ctxspec.profiles.conversation.checks.summaries import facts_kept
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ConversationDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    is_applicable=plans.is_applicable,
    metrics=facts_kept,
    restrict=plans.restrict,
)
