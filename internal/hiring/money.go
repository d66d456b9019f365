package hiring

import (
	"context"

	"hiregate/internal/ats"
	"hiregate/store"
)

// pay is a row's money: a range, or one amount as both of its ends.
type pay struct {
	leastField, mostField string
	least, most           *store.Decimal
	currency              *string
	period                *ats.SalaryPeriod
}

func registerMoney(hooks *store.Hooks) {
	checkPay(hooks, func(j *ats.Job) pay {
		return pay{"salaryMin", "salaryMax", j.SalaryMin, j.SalaryMax, j.Currency, j.SalaryPeriod}
	})
	checkPay(hooks, func(c *ats.Candidate) pay {
		return pay{"expectedSalaryMin", "expectedSalaryMax", c.ExpectedSalaryMin, c.ExpectedSalaryMax, c.Currency, c.SalaryPeriod}
	})
	checkPay(hooks, func(o *ats.Offer) pay {
		return pay{"salary", "salary", o.Salary, o.Salary, o.Currency, o.SalaryPeriod}
	})
}

// checkPay judges money only when a write changes it, blames a field that the write changed, and repeats no amount.
// So someone who may write other fields of the row learns nothing of its pay.
func checkPay[T any](hooks *store.Hooks, of func(*T) pay) {
	store.Before(hooks, onEdit, func(_ context.Context, c store.Change[T]) error {
		p := of(c.Row)
		inverted := p.least != nil && p.most != nil && p.least.Exceeds(*p.most)
		switch {
		case p.least == nil && p.most == nil, !c.Changes(p.leastField, p.mostField, "currency", "salaryPeriod"):
			return nil
		case inverted && c.Changes(p.leastField):
			return c.Invalid(p.leastField, "must not exceed %s", p.mostField)
		case inverted:
			return c.Invalid(p.mostField, "must not be less than %s", p.leastField)
		case p.currency == nil:
			return c.Invalid("currency", "is needed with an amount")
		case p.period == nil:
			return c.Invalid("salaryPeriod", "is needed with an amount")
		}
		return nil
	})
}
