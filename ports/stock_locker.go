package ports

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// A StockLocker lets a writer change a tenant's records as if nobody else were writing.
// The writer loads, decides, and proposes a change to the [Version] that it read.
type StockLocker interface {
	// Begin opens a session on the tenant, and takes its [Lock] if the store has one. Only the wait is bound by ctx.
	//
	// With takeTurn, the session makes one commit at most, and should keep rivals from committing between its first
	// load and that. A writer that loses comes back with a bigger, slower batch, and could otherwise lose for ever.
	Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (Session, error)
}

// A Session is one goroutine's loads and commits to one tenant, one straight after another.
// A writer remembers what it has read, so a commit may come with no load before it.
type Session interface {
	// Load is [Reader.Load], and also returns the version that the records belong to.
	Load(ctx context.Context, keys domain.Keys) (domain.Records, Version, error)

	// Commit returns a verdict for each proposal. The first is the session's own. Others come only if
	// the session Shares, each from an open session on another tenant that Shares too.
	//
	// A proposal is applied whole and durably, and only if its tenant's version is From.
	// It may be sent again after an unknown outcome, but the driver must not re-send it.
	Commit(ctx context.Context, proposals []Proposal) []Verdict

	// Shares reports whether it pays to put several tenants' proposals into one Commit.
	Shares() bool

	// Confirm takes the place of Commit for a decision that writes nothing. It returns once
	// all that was loaded is as safe from loss as a commit of this session would be.
	Confirm(ctx context.Context) error

	// Close lets go of whatever the session holds.
	Close()
}

// A Version is a tenant's guard. A tenant without commits has the zero Version.
//
// A store keeps and compares both fields. The number alone would not do: a store that
// loses its latest commits gives their numbers out again.
type Version struct {
	Number  uint64
	Commits string // up to MaxCommitsBytes raw bytes: the random IDs of the latest commits
}

// MaxCommitsBytes is the greatest length of a version's Commits.
const MaxCommitsBytes = 512

// A Proposal is a change that was decided on one version of a tenant. It stays within [domain.MaxChangeSize].
type Proposal struct {
	Tenant   domain.Tenant
	From, To Version
	Change   *domain.Change // not to be modified

	// Guessed says that nobody has looked whether the change's new orders and its receipts exist.
	// If one does, nothing may be written: the verdict is the version From, or [ErrLostRace].
	Guessed bool
}

// A Verdict is what became of one proposal.
type Verdict struct {
	// Version is the tenant's afterwards: To if the proposal was applied, and otherwise whichever is stored.
	Version Version

	// Err wraps [ErrUnknownOutcome] unless this call certainly did not apply the proposal. If it is another's
	// fault, no harm is done: a proposal that fails in company is sent again alone. A record that the server's
	// settings leave no room for may give a [*domain.Refusal], which only the request at fault then receives.
	Err error
}
