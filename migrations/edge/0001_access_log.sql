-- The access log. In every table, times are epoch milliseconds.

-- Protected reads, syncs and refusals. Like refusals share a row, and `count` says how many.
CREATE TABLE access_log (
  n INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  workspace TEXT NOT NULL,
  actor TEXT,
  role TEXT,
  method TEXT NOT NULL,
  route TEXT NOT NULL,
  subject TEXT,
  status INTEGER NOT NULL,
  code TEXT,
  count INTEGER NOT NULL
) STRICT;
