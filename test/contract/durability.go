package contract

var durabilityChecks = []check{
	{"ACommitOutlivesItsHandle", aCommitOutlivesItsHandle},
	{"EveryHandleSeesACommitAtOnce", everyHandleSeesACommitAtOnce},
}

// aCommitOutlivesItsHandle has a store of its own, so that no other handle keeps the data alive.
func aCommitOutlivesItsHandle(s *scene) {
	alone := &site{open: s.backend(s.T)}
	opened, err := alone.open()
	must(s, "open a handle", err)
	store := handle{opened}
	want := richChange(0)
	must(s, "Update", store.Update(s.ctx, s.tenant, deciding(want)))
	must(s, "Save", errorOf(store.Save(s.ctx, s.tenant, plainReceipt(1))))
	must(s, "Close", store.Close())
	want.Receipts = append(want.Receipts, plainReceipt(1))
	s.through(alone.handle(s)).expect(want)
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
