from ctxspec.profiles.relay import cases, checks, drawing, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.RelayDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    supporting_calls=("measure",),
    restrict=plans.restrict,
)
