from ctxspec.profiles.reasons import cases, checks, drawing, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ReasonsDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    is_applicable=plans.is_applicable,
    simplify=plans.simplify,
)
