// Package hiring holds the rules of the hiring workflow, as hooks on the store's write pipeline:
// what must be true of a row, and what follows a change. Who may do what is the schema's business.
package hiring

import (
	"hiregate/authz"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

var (
	onCreate       = on(authz.Create)
	onUpdate       = on(authz.Update)
	onMove         = on(authz.Move)
	onEdit         = on(authz.Create, authz.Update)
	onCreateOrMove = on(authz.Create, authz.Move)
)

func on(ops ...authz.Operation) store.On { return store.On{Ops: ops} }

// Register adds the workflow's hooks.
func Register(hooks *store.Hooks) {
	registerAudit(hooks)
	store.KeepReads(hooks, describeReads)
	store.VetoDelete[ats.User](hooks, keepWriters)
	registerErased(hooks)
	registerMoney(hooks)
	registerEmployers(hooks)
	registerMembers(hooks)
	registerInvitations(hooks)
	registerKeys(hooks)
	registerJobs(hooks)
	registerRevisions(hooks)
	registerCredentials(hooks)
	registerScreening(hooks)
	registerApplications(hooks)
	registerInterviews(hooks)
	registerOffers(hooks)
	registerInquiries(hooks)
	registerRejections(hooks)
	registerTeams(hooks)
	registerSourcing(hooks)
	registerNotes(hooks)
	registerScorecards(hooks)
	registerReports(hooks)
	registerImported(hooks)
}

// actorOf returns the user behind a write, or nil for a guest or a scheduled task.
func actorOf(e *store.Event) *string { return optional(e.Caller.Viewer().Actor()) }

func byPlatform(e *store.Event) bool {
	return e.Caller.Viewer().Holds(ats.RolePlatformAdmin) || e.Caller.Viewer().Holds(ats.RolePlatformOps)
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
