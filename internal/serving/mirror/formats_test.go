package mirror_test

import (
	"os"
	"strings"
)

// statements returns those of a file, with {} for the prefix.
func (s *scene) statements(path string) []string {
	text, err := os.ReadFile(path)
	s.must(err)
	return strings.Split(strings.NewReplacer("{prefix}", "{}", "{namespace}_mirror", "{}").Replace(string(text)), ";\n")
}

func (s *scene) loseTheRightToAlter() {
	s.exec("CREATE USER {}@'127.0.0.1'")
	s.exec("GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON orderd.* TO {}@'127.0.0.1'")
	s.config.DSN = s.named("{}@tcp(" + s.server.Addr + ")/orderd")
}

func newTablesNeedNoAlter(s *scene) {
	s.exec("DROP TABLE IF EXISTS compensation_task")
	s.loseTheRightToAlter()
	s.stock("A")
	s.place("r")
	s.start()
	s.awaitMirror()
}

func upgradeFencesRelease1(s *scene) {
	const release1Lock = "SELECT seq FROM {}_bookmarks WHERE tenant = 'shop' FOR UPDATE"
	s.stock("A")
	s.place("r")
	s.exec("DROP TABLE IF EXISTS compensation_task")
	for _, statement := range s.statements("../../../test/formats/testdata/1/mirror.sql") {
		if strings.HasPrefix(statement, "CREATE") {
			s.exec(statement)
		}
	}
	s.exec(release1Lock)
	s.exec("INSERT INTO compensation_task SET namespace = '" + s.config.Namespace + `', tenant = 'shop', kind = 'stock_mismatch',
		biz_id = 'A', expected_status = '', payment_ref = '', status = 'FAILED', retry_count = 3, detail = '',
		last_error = 'the store''s record is damaged'`)

	s.loseTheRightToAlter()
	s.start()
	s.awaitLog("lacks ALTER")
	s.exec(release1Lock)

	// An instance with the grant crashed after the first statement.
	s.exec(s.statements("migrations/002_format_2.sql")[0])
	s.exec(release1Lock)
	s.exec("GRANT ALTER ON orderd.* TO {}@'127.0.0.1'")
	s.awaitMirror()
	if _, err := s.db.Exec(s.named(release1Lock)); err == nil {
		s.Error("release 1 can still lock a bookmark")
	}
	s.awaitTasks("stock_mismatch A SUCCESS 0")
}

func stopsAtANewerFormat(s *scene) {
	s.stock("A")
	s.start()
	s.awaitMirror()
	s.exec("INSERT INTO {}_migrations (version_id, is_applied) VALUES (1000, TRUE)")
	s.awaitLog("newer format")
	s.place("r")
	s.awaitLog(`tenant=shop tenants_failing=1 error="the mirror's tables`)
	s.await("SELECT COUNT(*) FROM {}_orders", "0")
}
