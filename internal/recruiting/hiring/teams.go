package hiring

import (
	"context"
	"slices"

	"hiregate/authz"
	"hiregate/internal/recruiting/ats"
	"hiregate/store"
)

func registerTeams(hooks *store.Hooks) {
	store.Before(hooks, onCreate, func(ctx context.Context, c store.Change[ats.JobMember]) error {
		members, err := staff(c.Row.EmployerID).among([]string{c.Row.UserID})(ctx, c.System)
		if err == nil && len(members) == 0 {
			return c.Refuse(ats.JobMemberField.User, "must be an active member of the employer")
		}
		return err
	})
	store.After(hooks, onEdit, announceJobSeat)
	store.After(hooks, onCreate, seatDrafter)
	// The flag is part of the job's key. Writes beneath the job must end before that changes, or each would wait for the other.
	store.Before(hooks, onUpdate, func(ctx context.Context, c store.Change[ats.Job]) error {
		if !c.Alters(ats.JobField.IsConfidential) {
			return nil
		}
		return c.System.Secrets().Call(ctx, "hold_rows_beneath", c.Row.ID)
	})
}

// seatDrafter keeps a recruiter from losing the confidential job that they have just made.
func seatDrafter(ctx context.Context, c store.Change[ats.Job]) error {
	drafter := c.Caller.Viewer()
	isRecruiter := func(m authz.Membership) bool {
		return m.Tenant == c.Row.EmployerID && m.Role == ats.RoleEmployerRecruiter
	}
	switch {
	case !c.Row.IsConfidential || !slices.ContainsFunc(drafter.Memberships, isRecruiter):
		return nil
	case drafter.UserID == "":
		return c.Refuse(ats.JobField.IsConfidential, "needs an admin's key, since a key cannot be on the job's team")
	}
	_, err := store.Create(ctx, c.System, &ats.JobMember{JobID: c.Row.ID, UserID: drafter.UserID, Role: ats.JobRoleRecruiter})
	return err
}

func announceJobSeat(ctx context.Context, c store.Change[ats.JobMember]) error {
	if !c.Alters(ats.JobMemberField.Role) {
		return nil
	}
	job, err := store.Get[ats.Job](ctx, store.Only(c.System, ats.JobField.Title), c.Row.JobID)
	if err != nil {
		return err
	}
	n := notifier{system: c.System, subjectType: "Job", subjectID: job.ID, jobID: job.ID}
	return n.tell(ctx, people(c.Row.UserID), ats.NotificationKindJobTeamJoined, "You are on the hiring team for %s, as %s.", job.Title, inWords(c.Row.Role))
}

// posting is what it takes to find the colleagues who work on a job.
type posting struct {
	employerID, jobID string
	confidential      bool
}

func postingOf(job *ats.Job) posting { return posting{job.EmployerID, job.ID, job.IsConfidential} }

// hirers are those who do a recruiter's work on the job.
func (p posting) hirers() audience {
	return p.colleagues(func(level ats.AccessLevel, seat ats.JobRole) bool {
		return level != ats.AccessLevelViewer || seat == ats.JobRoleHiringManager || seat == ats.JobRoleRecruiter
	})
}

// staff are those who follow it.
func (p posting) staff() audience {
	return p.colleagues(func(ats.AccessLevel, ats.JobRole) bool { return true })
}

// colleagues only spares notifications and refuses names early. What each of them then reads is up to the policy.
func (p posting) colleagues(keep func(ats.AccessLevel, ats.JobRole) bool) audience {
	return func(ctx context.Context, system *store.Repo) (users []string, err error) {
		members, err := store.Find(ctx, system, ats.EmployerMemberWhere.IsActive(true), ats.EmployerMemberWhere.EmployerID(p.employerID))
		if err != nil {
			return nil, err
		}
		team, err := store.Find(ctx, system, ats.JobMemberWhere.JobID(p.jobID))
		seats := map[string]ats.JobRole{}
		for _, seat := range team {
			seats[seat.UserID] = seat.Role
		}
		for _, m := range members {
			seat, onTeam := seats[m.UserID]
			if (!p.confidential || onTeam || administers(m)) && keep(m.AccessLevel, seat) {
				users = append(users, m.UserID)
			}
		}
		return users, err
	}
}
