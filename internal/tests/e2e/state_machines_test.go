package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"hiregate/authz"
	"hiregate/internal/testkit/apitest"
)

// TestTheStateMachinesAreExactlyThese is the product's promise, written apart from the schema that keeps it.
func TestTheStateMachinesAreExactlyThese(t *testing.T) {
	t.Parallel()
	const (
		admins, hirers = "EMPLOYER_ADMIN ", "EMPLOYER_ADMIN EMPLOYER_RECRUITER JOB_MANAGER JOB_RECRUITER "
		root, ops      = "PLATFORM_ADMIN ", "PLATFORM_ADMIN PLATFORM_OPS "
		open, live     = "APPLIED SCREENING INTERVIEW OFFER", "DRAFT PENDING_APPROVAL APPROVED SENT"
	)
	type moves []struct{ from, to, who string }
	machines := map[string]moves{
		"Employer DRAFT": {
			{"DRAFT REJECTED", "PENDING", admins},
			{"PENDING", "ENDORSED", ops},
			{"ENDORSED", "VERIFIED", root},
			{"PENDING ENDORSED", "REJECTED", ops},
			{"VERIFIED", "SUSPENDED", root},
			{"SUSPENDED", "VERIFIED", root},
			{"ENDORSED", "PENDING", "SYSTEM"},
		},
		"EmployerRevision DRAFT": {
			{"DRAFT", "PENDING", "SYSTEM"},
			{"PENDING", "APPROVED", root},
			{"PENDING", "REJECTED", ops},
			{"PENDING REJECTED", "WITHDRAWN", admins},
			{"PENDING", "WITHDRAWN REPLACED", "SYSTEM"},
		},
		"JobRevision DRAFT": {
			{"DRAFT", "PENDING APPROVED WITHDRAWN REPLACED", "SYSTEM"},
			{"PENDING", "APPROVED REJECTED", ops},
			{"PENDING REJECTED", "WITHDRAWN", hirers},
			{"PENDING", "DRAFT WITHDRAWN REPLACED", "SYSTEM"},
		},
		"Job DRAFT": {
			{"DRAFT REJECTED", "PENDING_REVIEW", hirers},
			{"PENDING_REVIEW", "PUBLISHED REJECTED", ops},
			{"PUBLISHED", "PAUSED CLOSED", hirers + ops},
			{"PAUSED", "PUBLISHED CLOSED", hirers + ops},
			{"PAUSED", "PAUSED", ops},
			{"CLOSED", "PUBLISHED", hirers + ops},
			{"PENDING_REVIEW PAUSED CLOSED REJECTED", "DRAFT", hirers},
		},
		"Application APPLIED": {
			{"APPLIED", "SCREENING", hirers},
			{"SCREENING", "INTERVIEW", hirers},
			{"INTERVIEW HIRED", "OFFER", hirers},
			{"OFFER", "HIRED", hirers + "SYSTEM"},
			{"SCREENING", "APPLIED", hirers},
			{"INTERVIEW", "SCREENING", hirers},
			{"OFFER", "INTERVIEW", hirers},
			{open, "REJECTED", hirers},
			{open, "WITHDRAWN", "SEEKER SYSTEM"},
			{"REJECTED", "SCREENING", hirers},
		},
		"Interview SCHEDULED": {
			{"SCHEDULED", "COMPLETED NO_SHOW", hirers}, {"SCHEDULED", "CANCELLED", hirers + "SYSTEM"}, {"NO_SHOW", "SCHEDULED", hirers},
		},
		"Offer DRAFT": {
			{"DRAFT", "PENDING_APPROVAL", hirers},
			{"PENDING_APPROVAL", "APPROVED DRAFT", admins},
			{"APPROVED", "SENT DRAFT", hirers},
			{"SENT", "ACCEPTED DECLINED", admins + "SEEKER"},
			{live, "WITHDRAWN", hirers + "SYSTEM"},
			{"SENT", "REPLACED", "SYSTEM"},
			{"ACCEPTED", "WITHDRAWN", "SYSTEM"},
		},
		"Inquiry NEW":                 {{"NEW", "CONVERTED REJECTED SPAM", hirers + ops}, {"REJECTED SPAM", "NEW", hirers + ops}},
		"CandidateCredential PENDING": {{"PENDING", "VERIFIED REJECTED", ops}, {"VERIFIED REJECTED", "PENDING", "SYSTEM"}},
		"Report NEW":                  {{"NEW", "INVESTIGATING DISMISSED", ops}, {"INVESTIGATING", "RESOLVED DISMISSED", ops}},
	}

	want, got := map[string]bool{}, map[string]bool{}
	spell := func(into map[string]bool, machine string, from, to, who []string) {
		for _, a := range from {
			for _, b := range to {
				for _, role := range who {
					into[machine+": "+a+" to "+b+" by "+role] = true
				}
			}
		}
	}
	for machine, moves := range machines {
		for _, m := range moves {
			spell(want, machine, strings.Fields(m.from), strings.Fields(m.to), strings.Fields(m.who))
		}
	}
	for _, typ := range apitest.Policy().Types {
		for _, rule := range typ.RulesFor(authz.Move) {
			for _, role := range rule.Roles {
				spell(got, typ.Name+" "+typ.State.Enum[0], rule.From, rule.To, []string{string(role)})
			}
		}
	}
	apitest.Equal(t, "the moves, by type and first state", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
}
