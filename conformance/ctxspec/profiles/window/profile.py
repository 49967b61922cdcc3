from ctxspec.profiles.shared.profile import Profile
from ctxspec.profiles.window import cases, checks, drawing, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.WindowDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    is_applicable=plans.is_applicable,
    simplify=plans.simplify,
    metrics=model.metrics,
    supporting_calls=("measure",),
)
