//go:build ops

// Package releasetest holds this checkout to what each release promised: programs written against it keep working,
// and its data opens whole. Each release is built from git history. Run it with make test-released.
package releasetest

// releases lists every release, oldest first. A new one is added here, and nowhere else.
var releases = []*release{
	{
		commit: "4e0eb4a5b3a46751427638a4e2dddbd2ac2ae108",
		// The talent pool no longer shows credentials that are not verified, nor the details of those that are.
		narrowed: []narrowing{{"CandidateCredential", []string{employerAdmin, consultant, "founder"}}},
		opened:   []string{`ExplainAccess as "admin@quillstone.example"`},
		usages: map[string]string{
			// One of --as and --who is needed.
			"Usage: hiregate explain --as=EMAIL --database-url=URL <type> [<id>]": "Usage: hiregate explain --as=EMAIL --who --database-url=URL <type> [<id>]",
			// Without a command it prints the policy.
			"Usage: hiregate policy": "Usage: hiregate policy <command>",
		},
	},
}
