--
-- PostgreSQL database dump
--


-- Dumped from database version 17.10
-- Dumped by pg_dump version 17.10

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_copy_d0f808d0d50e3490c2d9546f0e201165;


--
-- Name: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_main_72cdf62935abb8a0561ac5aa81c4b886;


--
-- Name: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: adr; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: head; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint
);


--
-- Name: adr; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: head; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint
);


--
-- Name: audit; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    checksum bigint
);


--
-- Name: grant; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    workspace_id text NOT NULL,
    read_only boolean NOT NULL,
    checksum bigint
);


--
-- Name: head; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.head (
    revision bigint NOT NULL
);


--
-- Name: key; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    secret_hash text NOT NULL,
    label text NOT NULL,
    last_used_at text COLLATE pg_catalog."C",
    revoked_at text COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: library; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library (
    schema_name text NOT NULL,
    library_id text NOT NULL,
    unlisted_at bigint
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version (
    version integer NOT NULL
);


--
-- Name: sign_in; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.sign_in (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    csrf_token text NOT NULL,
    expires_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: ticket; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    purpose text NOT NULL,
    expires_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Name: user; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user" (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    is_admin boolean NOT NULL,
    disabled boolean NOT NULL,
    default_read_only boolean NOT NULL,
    password_hash text,
    checksum bigint
);


--
-- Name: workspace; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    library_id text NOT NULL,
    description text NOT NULL,
    checksum bigint
);


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:44.000000044Z', '2026-12-20T00:00:45.000000045Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:44.000000044Z', 1396018449);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:49.000000049Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:49.000000049Z', 2418257660);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:48.000000048Z', '2026-12-20T00:00:48.000000048Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:48.000000048Z', 168053411);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:45.000000045Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:45.000000045Z', 3629095025);


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (1, '6b87a42ace2a4a81831a9f962f4ba1d5', '{adr:r0xxwoww72413vmjz5tf}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (2, '3f16ac9c06174e89b34b85ff2283ad5f', '{adr:3lds7k6f6bl62640ygpf,adr:67jxbcs5f15ly4nz0v46,adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme,entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,entity:9tr41unkd3e0t819esul,entity:at7nhpbhpriihqka4uxg,episode:94elzz7p3ykv54svbi2o,episode:e41jrqx2db4p1aqzi86b,memory:23mw2nuicj6u7qj23ayd,memory:2sixoulwck85l4l70oja,memory:5b38ug59zsnmhypgdxkr,memory:anpgd6shv3aafzfzyth9,memory:c5uhsrmmtwwqbigv4223,memory:dg6h1v4nmk5v85etdbc5,memory:e5bi9pegi0d6n86kjrdx,memory:j4ycaa1idwmcfsgjzqlr,memory:l56ahl92mhy47m5yr9i0,relates_to:eki0agpawv4hktjvjy23,relates_to:smtapqko2yrxnhajv53s,skill:ba9kvqlc688ehw9tyxjt,skill:iaictccwk2r5fs2c8g19,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (3, 'e5323cc56cca4b6fbfe1d344e7f2a034', NULL);


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:1t4is8uqjt8a23503sup', 0, 'word-hashes', '[-114,118,-221,-74,-150,-50,272,-187,95,-101,-194,162,-10,-54,292,-64]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:9tr41unkd3e0t819esul', 0, 'word-hashes', '[-147,-40,-51,-12,-45,-73,-173,12,51,-190,99,-185,-3,97,61,12]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:at7nhpbhpriihqka4uxg', 0, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('episode:e41jrqx2db4p1aqzi86b', 0, 'word-hashes', '[-228,68,51,114,-275,79,7,192,-91,-89,-26,-13,8,143,-16,395]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:2sixoulwck85l4l70oja', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:5b38ug59zsnmhypgdxkr', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:anpgd6shv3aafzfzyth9', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:c5uhsrmmtwwqbigv4223', 0, 'word-hashes', '[-348,-224,-31,27,-53,-193,-75,-9,-34,-110,-75,-131,114,205,121,208]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:dg6h1v4nmk5v85etdbc5', 0, 'word-hashes', '[-217,91,-384,42,-145,-109,-11,114,-138,-174,-216,-94,-191,-79,147,-45]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 0, 'word-hashes', '[-219,62,-206,-242,-203,116,-178,-226,124,23,-235,-100,133,143,140,237]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:l56ahl92mhy47m5yr9i0', 0, 'word-hashes', '[-75,51,-78,-302,-319,-237,-83,28,22,-215,-209,-458,31,172,103,558]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 0, 'word-hashes', '[26,-43,-70,220,-53,40,-187,-122,111,-332,102,-118,164,-5,61,167]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 1, 'word-hashes', '[44,-201,-191,-267,-110,41,75,-44,79,-92,186,-51,65,288,-119,246]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:3lds7k6f6bl62640ygpf', 0, 'word-hashes', '[206,-163,476,-227,172,-168,-310,272,-53,-274,200,-107,222,307,485,-61]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 0, 'word-hashes', '[-43,-243,268,-7,-328,-389,81,-144,234,-463,40,58,448,-80,334,426]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 1, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 0, 'word-hashes', '[-18,-92,-40,-273,-245,-14,-245,22,-159,70,110,-106,70,-35,0,236]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 1, 'word-hashes', '[7,105,-42,37,-47,-3,-151,-95,103,-196,71,11,-95,15,40,118]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('episode:94elzz7p3ykv54svbi2o', 0, 'word-hashes', '[128,-22,-23,3,-84,-131,114,-56,206,-327,25,-364,208,-198,-179,474]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 0, 'word-hashes', '[-1,22,19,-120,-46,-111,-10,-80,-39,-414,-128,-323,81,-92,328,22]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 1, 'word-hashes', '[-8,164,-85,-169,-373,-30,125,-70,-276,-316,-139,-125,158,105,-82,-11]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:56.000000056Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}', 972435583);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:00:55.000000055Z', '2026-12-20T00:00:55.000000055Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}', 2301631294);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}', 1203635687);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:53.000000053Z', '2026-12-20T00:00:53.000000053Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}', 1790567204);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}', 3023406582);


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:34.000000034Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z', 1559025464);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z', 1588483698);


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.head VALUES (3, 'e5323cc56cca4b6fbfe1d344e7f2a034', 4);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:3lds7k6f6bl62640ygpf', '{"changed":1797724845000001263,"worded":1797724845000000495,"earlier":[1797724845000000045],"renumbered":1}', 3101606369);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:zyjc83tt4qomjaxpucme', '{"changed":1797724849000001768,"worded":1797724849000001013,"earlier":[1797724849000000049],"mentions":{"entity:1t4is8uqjt8a23503sup":1},"renumbered":1}', 1627735493);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:8ugjhu1byzmsf0b93wj6', '{"changed":1797724845000001763,"worded":1797724845000000361,"earlier":[1797724845000000045],"mentions":{"entity:1t4is8uqjt8a23503sup":1},"renumbered":1}', 3951388608);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:12.000000012Z', '2026-12-20T00:00:12.000000012Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 4042907884);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:14.000000014Z', '2026-12-20T00:00:14.000000014Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1914708285);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1947266026);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:36.000000036Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2982528627);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:18.000000018Z', '2026-12-20T00:00:18.000000018Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL, 2365184193);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2513696819);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:16.000000016Z', '2026-12-20T00:00:16.000000016Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z', 1546936046);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4291639381);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:23.000000023Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 709473573);


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('episode:e41jrqx2db4p1aqzi86b', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:zyjc83tt4qomjaxpucme', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:8ugjhu1byzmsf0b93wj6', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('skill:ba9kvqlc688ehw9tyxjt', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:e5bi9pegi0d6n86kjrdx', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:dg6h1v4nmk5v85etdbc5', 'entity:1t4is8uqjt8a23503sup');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:eki0agpawv4hktjvjy23', '2026-12-20T00:00:53.000000053Z', '2026-12-20T00:00:54.000000054Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in', 3677166780);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:00:55.000000055Z', '2026-12-20T00:00:58.000000058Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads', 2009745941);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (1);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (2);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (3);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:39.000000039Z', '2026-12-20T00:00:40.000000040Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual', 2043505856);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:41.000000041Z', '2026-12-20T00:00:43.000000043Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual', 3422035484);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:39.000000039Z', '2026-12-20T00:00:39.000000039Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual', 3494612831);


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:44.000000044Z', '2026-12-20T00:00:45.000000045Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:44.000000044Z', 1396018449);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:48.000000048Z', '2026-12-20T00:00:48.000000048Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:48.000000048Z', 168053411);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:45.000000045Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:45.000000045Z', 3629095025);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:49.000000049Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:49.000000049Z', 2418257660);


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (1, '8b6f1df0c7944e6aad1f287efe155dcf', '{entity:at7nhpbhpriihqka4uxg,episode:e41jrqx2db4p1aqzi86b}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (2, 'ed4dcad502844c288a994e89cda5c18c', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (3, 'ee4e79708e514b76b7809efe083ead87', '{entity:1t4is8uqjt8a23503sup,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (4, '73447229e06f497fbf47d1fdbab2e7e9', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (5, '7e3360a486734440b4994180c577cb5c', '{memory:j4ycaa1idwmcfsgjzqlr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (6, '86c6841a746343a78098ed0a6f0a4959', '{memory:anpgd6shv3aafzfzyth9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (7, '47e15cdd44384e68bd9765846d9da361', '{memory:2sixoulwck85l4l70oja}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (8, '028c534ef1e34ab2815b40861156ba45', '{memory:5b38ug59zsnmhypgdxkr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (9, 'c474057612a24034a4b4a091d05f833f', '{memory:l56ahl92mhy47m5yr9i0}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (10, '358cff5c9f7447e384a875ec2d10aeb9', '{memory:dg6h1v4nmk5v85etdbc5,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (11, '28cb1b9989c648b6a89572a650d3c6df', '{memory:23mw2nuicj6u7qj23ayd,memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (12, 'a149c362593347958a5cf0df4b7903b6', '{memory:c5uhsrmmtwwqbigv4223,memory:e5bi9pegi0d6n86kjrdx}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (13, '7e2ab3ee56ac454dbeca905e7f97296e', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (14, '797f3851e6dc4e79b10b7c779f0ad830', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (15, 'cf51b18b687440f3b26a42d8858734ff', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (16, '8e1ad6d8b5b74cb2ae86d3ab5943036c', '{memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (17, 'abb66e43ea1245fbb142e151295c62e7', '{skill:ba9kvqlc688ehw9tyxjt}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (18, '300e8f64c7fc4004b80db2e43ee22ae4', '{skill:ba9kvqlc688ehw9tyxjt,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (19, '1068cf7eda3541b7a6ab845954ee4d8d', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (20, '34ca4776acdb44d28b30e6d384c2d8f1', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (21, '5f1911903b0f49a2b3f00e8a9a8066fc', '{adr:3lds7k6f6bl62640ygpf}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (22, '3f906be8cd7448fdb6cd05bc3e1dc666', '{adr:3lds7k6f6bl62640ygpf,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (23, '20eb648627e24d31954f9cac94af4cf1', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (24, '4ac6d005b0e945c6b51c371c97cda773', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (25, '7f74c1c06c354c66b356b9e7f0f166bc', '{adr:67jxbcs5f15ly4nz0v46}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (26, 'a8cfb92eb12f472ba12fb510ec6e5f2a', '{adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (27, '5023440a0c214558bad30167a7161fac', '{entity:8f14xzq78n2pfle68evo,relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (28, '5dd97d56f886423093aa8b3bb2da6c6d', '{relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (29, 'c432bd9f94bc47628ee88fc6ab2260cf', '{entity:9tr41unkd3e0t819esul,relates_to:smtapqko2yrxnhajv53s}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (30, '124ae647b46d4f2a800319322c11a80b', '{entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (31, 'a5c4c32e61f7462e903ea56e02f675bc', '{relates_to:smtapqko2yrxnhajv53s}');


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:at7nhpbhpriihqka4uxg', 0, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('episode:e41jrqx2db4p1aqzi86b', 0, 'word-hashes', '[-228,68,51,114,-275,79,7,192,-91,-89,-26,-13,8,143,-16,395]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('episode:94elzz7p3ykv54svbi2o', 0, 'word-hashes', '[128,-22,-23,3,-84,-131,114,-56,206,-327,25,-364,208,-198,-179,474]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 0, 'word-hashes', '[-219,62,-206,-242,-203,116,-178,-226,124,23,-235,-100,133,143,140,237]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:anpgd6shv3aafzfzyth9', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:2sixoulwck85l4l70oja', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:5b38ug59zsnmhypgdxkr', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:l56ahl92mhy47m5yr9i0', 0, 'word-hashes', '[-75,51,-78,-302,-319,-237,-83,28,22,-215,-209,-458,31,172,103,558]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:dg6h1v4nmk5v85etdbc5', 0, 'word-hashes', '[-217,91,-384,42,-145,-109,-11,114,-138,-174,-216,-94,-191,-79,147,-45]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:c5uhsrmmtwwqbigv4223', 0, 'word-hashes', '[-348,-224,-31,27,-53,-193,-75,-9,-34,-110,-75,-131,114,205,121,208]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 0, 'word-hashes', '[26,-43,-70,220,-53,40,-187,-122,111,-332,102,-118,164,-5,61,167]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 1, 'word-hashes', '[44,-201,-191,-267,-110,41,75,-44,79,-92,186,-51,65,288,-119,246]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 0, 'word-hashes', '[-1,22,19,-120,-46,-111,-10,-80,-39,-414,-128,-323,81,-92,328,22]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 1, 'word-hashes', '[-8,164,-85,-169,-373,-30,125,-70,-276,-316,-139,-125,158,105,-82,-11]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:3lds7k6f6bl62640ygpf', 0, 'word-hashes', '[206,-163,476,-227,172,-168,-310,272,-53,-274,200,-107,222,307,485,-61]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 0, 'word-hashes', '[-18,-92,-40,-273,-245,-14,-245,22,-159,70,110,-106,70,-35,0,236]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 1, 'word-hashes', '[7,105,-42,37,-47,-3,-151,-95,103,-196,71,11,-95,15,40,118]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 0, 'word-hashes', '[-43,-243,268,-7,-328,-389,81,-144,234,-463,40,58,448,-80,334,426]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 1, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:8f14xzq78n2pfle68evo', 0, 'word-hashes', '[-9,123,-175,-4,-223,-73,43,123,60,-228,0,-221,78,-33,74,81]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:9tr41unkd3e0t819esul', 0, 'word-hashes', '[-147,-40,-51,-12,-45,-73,-173,12,51,-190,99,-185,-3,97,61,12]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:1t4is8uqjt8a23503sup', 0, 'word-hashes', '[-114,118,-221,-74,-150,-50,272,-187,95,-101,-194,162,-10,-54,292,-64]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}', 1203635687);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:00:55.000000055Z', '2026-12-20T00:00:55.000000055Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}', 2301631294);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}', 3023406582);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:56.000000056Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}', 972435583);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:53.000000053Z', '2026-12-20T00:00:53.000000053Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}', 1790567204);


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z', 1588483698);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:34.000000034Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z', 1559025464);


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.head VALUES (31, 'a5c4c32e61f7462e903ea56e02f675bc', 4);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:e5bi9pegi0d6n86kjrdx', '{"changed":1797724823000000023,"worded":1797724823000000023,"mentions":{"entity:at7nhpbhpriihqka4uxg":1}}', 990570152);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:episode:94elzz7p3ykv54svbi2o', '{"changed":1797724834000000034,"worded":1797724802000000785,"earlier":[1797724802000000002]}', 3313661537);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:c5uhsrmmtwwqbigv4223', '{"changed":1797724836000000036,"worded":1797724825000000025,"earlier":[1797724835000000035,1797724825000000025,1797724823000000023,1797724806000000006],"mentions":{"entity:at7nhpbhpriihqka4uxg":2}}', 28138426);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:gtzynps2sorbbz9vogs9', '{"changed":1797724838000000038,"life":1}', 3339945427);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:skill:ba9kvqlc688ehw9tyxjt', '{"changed":1797724840000000040,"worded":1797724840000000040,"earlier":[1797724839000000039],"mentions":{"entity:at7nhpbhpriihqka4uxg":1}}', 2293047986);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:skill:iaictccwk2r5fs2c8g19', '{"changed":1797724843000000043,"worded":1797724841000000653,"earlier":[1797724841000000041]}', 3124676509);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:3lds7k6f6bl62640ygpf', '{"changed":1797724845000000045,"worded":1797724844000000494,"earlier":[1797724844000000044]}', 1635799089);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:ej3oowiatsxpy0irriou', '{"changed":1797724847000000047,"life":1}', 1733420134);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:zyjc83tt4qomjaxpucme', '{"changed":1797724849000000049,"worded":1797724849000000049,"earlier":[1797724845000000045],"mentions":{"entity:1t4is8uqjt8a23503sup":1}}', 19495766);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:relates_to:eki0agpawv4hktjvjy23', '{"changed":1797724854000001653,"worded":1797724853000000190,"earlier":[1797724854000000054,1797724853000000053]}', 1563329037);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:entity:1t4is8uqjt8a23503sup', '{"changed":1797724856000000056,"worded":1797724856000000056,"earlier":[1797724804000000004]}', 853642292);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:entity:8f14xzq78n2pfle68evo', '{"changed":1797724853000001180,"worded":1797724853000000369,"earlier":[1797724853000000053],"origin":"entity:8f14xzq78n2pfle68evo"}', 4178095563);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:relates_to:smtapqko2yrxnhajv53s', '{"changed":1797724858000000058,"worded":1797724855000000654,"earlier":[1797724855000000055]}', 1949534896);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2513696819);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1947266026);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:12.000000012Z', '2026-12-20T00:00:12.000000012Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 4042907884);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:14.000000014Z', '2026-12-20T00:00:14.000000014Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1914708285);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:16.000000016Z', '2026-12-20T00:00:16.000000016Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z', 1546936046);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:18.000000018Z', '2026-12-20T00:00:18.000000018Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL, 2365184193);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4291639381);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:23.000000023Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 709473573);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:36.000000036Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2982528627);


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('episode:e41jrqx2db4p1aqzi86b', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:dg6h1v4nmk5v85etdbc5', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:e5bi9pegi0d6n86kjrdx', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('skill:ba9kvqlc688ehw9tyxjt', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('adr:zyjc83tt4qomjaxpucme', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('adr:8ugjhu1byzmsf0b93wj6', 'entity:1t4is8uqjt8a23503sup');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:eki0agpawv4hktjvjy23', '2026-12-20T00:00:53.000000053Z', '2026-12-20T00:00:54.000000054Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in', 3677166780);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:00:55.000000055Z', '2026-12-20T00:00:58.000000058Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads', 2009745941);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (1);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (2);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (3);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:39.000000039Z', '2026-12-20T00:00:39.000000039Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual', 3494612831);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:39.000000039Z', '2026-12-20T00:00:40.000000040Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual', 2043505856);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:41.000000041Z', '2026-12-20T00:00:43.000000043Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual', 3422035484);


--
-- Data for Name: audit; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:88cd40ylvvufpo098tqj', '2026-12-20T00:00:01.000000001Z', 'release', 'added admin', 'dev', 2461902964);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:baqln6suiales9yg6206', '2026-12-20T00:00:03.000000003Z', 'release', 'added workspace', 'main', 4025520569);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:12m98f1zqtr7s3m56qu7', '2026-12-20T00:00:05.000000005Z', 'release', 'granted read-only', 'dev on main', 3319278606);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:0rhlzf6j6l8zssxvlhs7', '2026-12-20T00:00:07.000000007Z', 'release', 'issued key', 'mp_2c9243bdfdca6fc4 to dev', 4097744240);


--
-- Data for Name: grant; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" VALUES ('grant:5b335c399753f6ea03307681130c4165', '2026-12-20T00:00:04.000000004Z', 'user:ef260e9aa3c673af240d17a266048036', 'workspace:0d6e4079e36703ebd37c00722f5891d2', true, 1271996563);


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.head VALUES (4);


--
-- Data for Name: key; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key VALUES ('key:2c9243bdfdca6fc4', '2026-12-20T00:00:06.000000006Z', 'user:ef260e9aa3c673af240d17a266048036', '9fedcfc32669afa9c5098de0b3bfdc3747855d4269861b94698994f304d2d7db', '', NULL, NULL, 3416721290);


--
-- Data for Name: library; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_main_72cdf62935abb8a0561ac5aa81c4b886', 'main', NULL);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_copy_d0f808d0d50e3490c2d9546f0e201165', 'copy', NULL);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (1);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (2);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (3);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (4);


--
-- Data for Name: sign_in; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--



--
-- Data for Name: ticket; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--



--
-- Data for Name: user; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user" VALUES ('user:ef260e9aa3c673af240d17a266048036', '2026-12-20T00:00:00.000000000Z', 'dev', true, false, false, '$argon2id$v=19$m=65536,t=3,p=4$g5wI5lKdbiguKFReAWjMXQ$XsSaMLQeGmmD36T7Qy7Ru3L+RxCt+J/ffRmpy9l4TzI', 2386648634);


--
-- Data for Name: workspace; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace VALUES ('workspace:0d6e4079e36703ebd37c00722f5891d2', '2026-12-20T00:00:02.000000002Z', 'main', '', 2143199025);


--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: grant grant_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant"
    ADD CONSTRAINT grant_pkey PRIMARY KEY (id);


--
-- Name: key key_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key
    ADD CONSTRAINT key_pkey PRIMARY KEY (id);


--
-- Name: library library_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (schema_name);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: sign_in sign_in_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.sign_in
    ADD CONSTRAINT sign_in_pkey PRIMARY KEY (id);


--
-- Name: ticket ticket_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket
    ADD CONSTRAINT ticket_pkey PRIMARY KEY (id);


--
-- Name: user user_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user"
    ADD CONSTRAINT user_pkey PRIMARY KEY (id);


--
-- Name: workspace workspace_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace
    ADD CONSTRAINT workspace_pkey PRIMARY KEY (id);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr USING btree (number);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity USING gin (name_keys);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (occurred_at);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (created_at);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to USING btree (from_id);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill USING hash (name);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr USING btree (number);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity USING gin (name_keys);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (occurred_at);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (created_at);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to USING btree (from_id);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill USING hash (name);


--
-- Name: audit_created_at_idx; Type: INDEX; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE INDEX audit_created_at_idx ON memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit USING btree (created_at);


--
-- Name: ticket_expires_at_idx; Type: INDEX; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE INDEX ticket_expires_at_idx ON memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket USING btree (expires_at);


--
-- PostgreSQL database dump complete
--


