package contract

import (
	"errors"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// These speak to the port itself, with no retry between.
var sessionChecks = []check{
	{"AVersionIsKeptWhole", aVersionIsKeptWhole},
	{"ACopyOfAProposalIsNotApplied", aCopyOfAProposalIsNotApplied},
	{"AGuessIsChecked", aGuessIsChecked},
	{"EachProposalGetsItsOwnVerdict", eachProposalGetsItsOwnVerdict},
	{"ReceiptsAreRemoved", receiptsAreRemoved},
	{"AReservedTenantKeepsDocumentsUnlisted", aReservedTenantKeepsDocumentsUnlisted},
}

func (s *scene) begin() ports.Session {
	s.Helper()
	session, err := s.stores[0].Begin(s.ctx, s.tenant, false)
	must(s, "Begin", err)
	return session
}

func (s *scene) version() ports.Version {
	s.Helper()
	session := s.begin()
	defer session.Close()
	_, version, err := session.Load(s.ctx, domain.Keys{})
	must(s, "Load", err)
	must(s, "Confirm", session.Confirm(s.ctx))
	return version
}

// proposal returns one on top of the tenant's present version.
func (s *scene) proposal(change domain.Change) ports.Proposal {
	s.Helper()
	from := s.version()
	commits := strings.Repeat(string([]byte{0, 0xff, '\'', byte(from.Number)}), ports.MaxCommitsBytes/4)
	return ports.Proposal{Tenant: s.tenant, From: from, To: ports.Version{Number: from.Number + 1, Commits: commits}, Change: &change}
}

// applies sends the proposals as orderd does: together if the store shares, and alone those that fail in company.
func (s *scene) applies(proposals ...ports.Proposal) []bool {
	s.Helper()
	sessions := each(proposals, func(p ports.Proposal) ports.Session { return s.as(p.Tenant).begin() })
	defer func() {
		for _, session := range sessions {
			session.Close()
		}
	}()
	var shared []ports.Verdict
	if len(proposals) > 1 && sessions[0].Shares() {
		shared = sessions[0].Commit(s.ctx, proposals)
		equal(s, "the number of verdicts", len(shared), len(proposals))
	}
	return listOf(len(proposals), func(i int) bool {
		if shared != nil && shared[i].Err == nil {
			return shared[i].Version == proposals[i].To
		}
		verdict := sessions[i].Commit(s.ctx, proposals[i:i+1])[0]
		if !errors.Is(verdict.Err, ports.ErrLostRace) {
			must(s, "Commit", verdict.Err)
		}
		return verdict.Version == proposals[i].To
	})
}

func aVersionIsKeptWhole(s *scene) {
	equal(s, "a new tenant's version", s.version(), ports.Version{})
	first := s.proposal(plainChange(1))
	equal(s, "the first proposal applies", s.applies(first), []bool{true})
	equal(s, "the version", s.version(), first.To)

	// A store that has lost a commit gives its number out again.
	sameNumber := s.proposal(domain.Change{Feed: domain.Feed{Last: 9}})
	sameNumber.From.Commits = "other id"
	equal(s, "a proposal on another commit of the same number applies", s.applies(sameNumber), []bool{false})
	s.view().expect(plainChange(1))
}

func aCopyOfAProposalIsNotApplied(s *scene) {
	first := s.proposal(domain.Change{Items: []domain.Item{{SKU: "A", OnHand: 1}}})
	equal(s, "a proposal, and the answer to its copy", append(s.applies(first), s.applies(first)...), []bool{true, true})
	second := s.proposal(domain.Change{Items: []domain.Item{{SKU: "A", OnHand: 2}}})
	s.applies(second)
	equal(s, "the answer to a late copy", s.applies(first), []bool{false})
	equal(s, "A after the late copy", s.view().onHand("A"), 2)
}

func guessing(p ports.Proposal) ports.Proposal {
	p.Guessed = true
	return p
}

func aGuessIsChecked(s *scene) {
	all := plainChange(2)
	equal(s, "a right guess applies", s.applies(guessing(s.proposal(part(all, 0, 1)))), []bool{true})
	usedKey, usedID := part(all, 1, 2), part(all, 1, 2)
	usedKey.Receipts = all.Receipts
	usedID.NewOrders = []domain.Order{all.NewOrders[1]}
	usedID.NewOrders[0].ID = all.NewOrders[0].ID
	equal(s, "a guess with a used key applies", s.applies(guessing(s.proposal(usedKey))), []bool{false})
	equal(s, "a guess with a used ID applies", s.applies(guessing(s.proposal(usedID))), []bool{false})
	s.view().expect(part(all, 0, 1))
}

// eachProposalGetsItsOwnVerdict puts a loser among winners whose records have the same keys, at each place in turn.
func eachProposalGetsItsOwnVerdict(s *scene) {
	all := plainChange(2)
	losers := map[string]func(*ports.Proposal){
		"stale":         func(p *ports.Proposal) { p.From.Commits = "other id" },
		"guessed wrong": func(p *ports.Proposal) { p.Guessed, p.Change.Receipts = true, all.Receipts },
	}
	for name, lose := range losers {
		for loser := range 3 {
			shops := listOf(4, func(int) *scene { return s.as(s.newTenant()) })
			proposals := make([]ports.Proposal, len(shops))
			for i, shop := range shops[:3] {
				shop.commit(part(all, 0, 1))
				proposals[i] = shop.proposal(part(all, 1, 2))
			}
			proposals[3] = shops[3].proposal(all) // This tenant has no version yet.
			lose(&proposals[loser])
			equal(s, "the proposals that apply beside one that is "+name, s.applies(proposals...), listOf(4, func(i int) bool { return i != loser }))
			for i, shop := range shops {
				want := all
				if i == loser {
					want = part(all, 0, 1)
				}
				shop.view().expect(want)
			}
		}
	}
}

func receiptsAreRemoved(s *scene) {
	change := plainChange(3)
	change.Receipts[0].ExpiresAt = time.Time{}
	s.commit(change)
	s.commit(domain.Change{Feed: change.Feed, RemovedReceipts: append(each(change.Receipts[:2], keyOf), hashOf(99))})
	equalList(s, "the receipts that are left", s.view().load(keysOf(change)).Receipts, change.Receipts[2:])
}

func aReservedTenantKeepsDocumentsUnlisted(s *scene) {
	annex := s.as(reserved.Annex(s.tenant))
	annex.commit(domain.Change{Documents: awkwardDocuments(0)})
	annex.view().expectDocuments(awkwardDocuments(0))
	equalList(s, "the reserved tenants that are listed", only(s.view().tenants(), reserved.Is), nil)
}
