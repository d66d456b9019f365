package hiring

import (
	"context"

	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

// inheritTerms gives a revision the terms that its input leaves out, also those that its drafter cannot see.
// A deadline that has passed is left behind.
func inheritTerms(ctx context.Context, c store.Change[ats.Offer]) error {
	if c.Row.ReplacesID == nil {
		return nil
	}
	earlier, err := store.Get[ats.Offer](ctx, c.System, *c.Row.ReplacesID)
	if err != nil {
		return err
	}
	field := ats.OfferField
	if earlier.ApplicationID != c.Row.ApplicationID || earlier.Status != ats.OfferStatusSent {
		return c.Refuse(field.Replaces, "must be an offer to this applicant that has been sent and not answered")
	}
	inherit(c, field.Salary, &c.Row.Salary, earlier.Salary)
	inherit(c, field.Currency, &c.Row.Currency, earlier.Currency)
	inherit(c, field.SalaryPeriod, &c.Row.SalaryPeriod, earlier.SalaryPeriod)
	inherit(c, field.StartDate, &c.Row.StartDate, earlier.StartDate)
	if earlier.ExpiresAt != nil && earlier.ExpiresAt.After(c.Now) {
		inherit(c, field.ExpiresAt, &c.Row.ExpiresAt, earlier.ExpiresAt)
	}
	return nil
}

func inherit[V any](c store.Change[ats.Offer], field store.Field[ats.Offer], value **V, earlier *V) {
	if !c.Names(field) {
		*value = earlier
	}
}

// retireEarlier runs before the revision is stored as SENT, since an application has only one such offer.
func retireEarlier(ctx context.Context, c store.Change[ats.Offer]) error {
	if c.Row.Status != ats.OfferStatusSent || c.Row.ReplacesID == nil {
		return nil
	}
	earlier, err := store.Get[ats.Offer](ctx, store.Only(c.System, ats.OfferField.Status), *c.Row.ReplacesID)
	if err != nil || earlier.Status != ats.OfferStatusSent {
		return err
	}
	return store.MoveTo[ats.Offer](ctx, c.System, earlier.ID, ats.OfferStatusReplaced)
}
