package contract

var durabilityChecks = []check{
	{"ACommitOutlivesItsHandle", aCommitOutlivesItsHandle},
	{"EveryHandleSeesACommitAtOnce", everyHandleSeesACommitAtOnce},
}

func aCommitOutlivesItsHandle(s *scene) {
	want := richChange(0)
	store, err := s.open()
	must(s, "open a handle", err)
	must(s, "Update, Save and Close",
		store.Update(s.ctx, s.tenant, deciding(want)), errorOf(store.Save(s.ctx, s.tenant, plainReceipt(1))), store.Close())
	want.Receipts = append(want.Receipts, plainReceipt(1))
	s.view().expect(want)
	s.through(s.handle(s)).expect(want)
}

// everyHandleSeesACommitAtOnce reads through each handle before each commit too, which would fill a cache.
func everyHandleSeesACommitAtOnce(s *scene) {
	all := plainChange(2 * instances)
	for i := range all.Events {
		must(s, "Update", s.stores[i%instances].Update(s.ctx, s.tenant, deciding(part(all, i, i+1))))
		for _, store := range s.stores {
			equalRecords(s, s.through(store).load(keysOf(all)), part(all, 0, i+1))
			s.through(store).expect(part(all, 0, i+1))
		}
	}
}
