from ctxspec.profile import Profile
from ctxspec.profiles.reasons import cases, checks, drawing, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ReasonsDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    suits=plans.suits,
    simplify=plans.simplify,
)
