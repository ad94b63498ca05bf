-- There is seldom more than one contract, so its id only made each entry twice as long.
drop index streams_by_sender;
drop index streams_by_recipient;
drop index streams_by_token;
create index streams_by_sender on streams (sender, id);
create index streams_by_recipient on streams (recipient, id);
create index streams_by_token on streams (token, id);
