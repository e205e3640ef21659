--
-- PostgreSQL database dump
--


-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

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
    decided_at text NOT NULL COLLATE pg_catalog."C"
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
    name_keys text[] NOT NULL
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
    occurred_at text NOT NULL COLLATE pg_catalog."C"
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
    expires_at text COLLATE pg_catalog."C"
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
    relation_type text NOT NULL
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
    source text NOT NULL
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
    decided_at text NOT NULL COLLATE pg_catalog."C"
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
    name_keys text[] NOT NULL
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
    occurred_at text NOT NULL COLLATE pg_catalog."C"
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
    expires_at text COLLATE pg_catalog."C"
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
    relation_type text NOT NULL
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
    source text NOT NULL
);


--
-- Name: audit; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL
);


--
-- Name: grant; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    workspace_id text NOT NULL,
    read_only boolean NOT NULL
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
    revoked_at text COLLATE pg_catalog."C"
);


--
-- Name: library; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library (
    schema_name text NOT NULL,
    library_id text NOT NULL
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
    expires_at text NOT NULL COLLATE pg_catalog."C"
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
    password_hash text
);


--
-- Name: workspace; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    library_id text NOT NULL,
    description text NOT NULL
);


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:27.000000027Z', '2026-12-20T00:00:28.000000028Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:27.000000027Z');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:28.000000028Z', '2026-12-20T00:00:32.000000032Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:32.000000032Z');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:31.000000031Z', '2026-12-20T00:00:31.000000031Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:31.000000031Z');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:28.000000028Z', '2026-12-20T00:00:28.000000028Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:28.000000028Z');


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (1, 'f0075e86c4eb44ec9467c72e45ef6def', '{adr:3rqbs0pmxas8yoyvhh5j}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (2, '9993a72a594243ffba84f3eef4541b6b', '{adr:3lds7k6f6bl62640ygpf,adr:67jxbcs5f15ly4nz0v46,adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme,entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,entity:9tr41unkd3e0t819esul,entity:at7nhpbhpriihqka4uxg,episode:94elzz7p3ykv54svbi2o,episode:e41jrqx2db4p1aqzi86b,memory:23mw2nuicj6u7qj23ayd,memory:2sixoulwck85l4l70oja,memory:5b38ug59zsnmhypgdxkr,memory:anpgd6shv3aafzfzyth9,memory:c5uhsrmmtwwqbigv4223,memory:dg6h1v4nmk5v85etdbc5,memory:e5bi9pegi0d6n86kjrdx,memory:j4ycaa1idwmcfsgjzqlr,memory:l56ahl92mhy47m5yr9i0,skill:ba9kvqlc688ehw9tyxjt,skill:iaictccwk2r5fs2c8g19,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (3, '357ae710aff34e58844185b6691d6af0', NULL);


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

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:39.000000039Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:00:38.000000038Z', '2026-12-20T00:00:38.000000038Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:36.000000036Z', '2026-12-20T00:00:36.000000036Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:03.000000003Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:17.000000017Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z');


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.head VALUES (3, '357ae710aff34e58844185b6691d6af0', 4);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:07.000000007Z', '2026-12-20T00:00:07.000000007Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:19.000000019Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:05.000000005Z', '2026-12-20T00:00:05.000000005Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:09.000000009Z', '2026-12-20T00:00:09.000000009Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:14.000000014Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('episode:e41jrqx2db4p1aqzi86b', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:8ugjhu1byzmsf0b93wj6', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:e5bi9pegi0d6n86kjrdx', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:dg6h1v4nmk5v85etdbc5', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('skill:ba9kvqlc688ehw9tyxjt', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:zyjc83tt4qomjaxpucme', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 'entity:at7nhpbhpriihqka4uxg');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:r0xxwoww72413vmjz5tf', '2026-12-20T00:00:36.000000036Z', '2026-12-20T00:00:37.000000037Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:00:38.000000038Z', '2026-12-20T00:00:41.000000041Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads');


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (1);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:22.000000022Z', '2026-12-20T00:00:23.000000023Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:24.000000024Z', '2026-12-20T00:00:26.000000026Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:22.000000022Z', '2026-12-20T00:00:22.000000022Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual');


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:27.000000027Z', '2026-12-20T00:00:28.000000028Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:27.000000027Z');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:31.000000031Z', '2026-12-20T00:00:31.000000031Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:31.000000031Z');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:28.000000028Z', '2026-12-20T00:00:28.000000028Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:28.000000028Z');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:28.000000028Z', '2026-12-20T00:00:32.000000032Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:32.000000032Z');


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (1, '79130772837c4359a9be27d5f16ebe91', '{entity:at7nhpbhpriihqka4uxg,episode:e41jrqx2db4p1aqzi86b}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (2, 'ed687fe6711a4972994c6d5c1099dc9e', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (3, 'e0aee495a5cc4b97a421be2e1a5a4504', '{entity:1t4is8uqjt8a23503sup,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (4, 'ddde4224ac3941c9a787c25e38104283', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (5, '90d5c61f68a549ccb76a4432e1592d8a', '{memory:j4ycaa1idwmcfsgjzqlr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (6, '55800a8eb691403ea97f66a313b97ad2', '{memory:anpgd6shv3aafzfzyth9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (7, '20eedb100bad4e6fa7fb554bf318eec2', '{memory:2sixoulwck85l4l70oja}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (8, '1d394cfe7a91443e922438ceeda8d892', '{memory:5b38ug59zsnmhypgdxkr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (9, 'be4fc04106fe4fab98902c9dd63a3a9e', '{memory:l56ahl92mhy47m5yr9i0}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (10, 'a5fcd347fc554becbc072eccd6438085', '{memory:dg6h1v4nmk5v85etdbc5,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (11, '6dda888c491a4b51b31fd1d25292dbda', '{memory:23mw2nuicj6u7qj23ayd,memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (12, '18a9b9f0b946414db8632ec2a7b3ee7e', '{memory:c5uhsrmmtwwqbigv4223,memory:e5bi9pegi0d6n86kjrdx}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (13, 'b1366a071267464a9a65901d894ac9c8', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (14, 'fb9860cef2dd432d8bbb503d92b4b15d', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (15, 'f7a44c46131e40899cfdcce769b2ac3e', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (16, '6be6b1a5d5db44c0a3781f2a187b63c5', '{memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (17, '3e589729108c4daf8278e77f3ee0f343', '{skill:ba9kvqlc688ehw9tyxjt}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (18, '5caeba7e447f4a64897fa6b087882fc0', '{skill:ba9kvqlc688ehw9tyxjt,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (19, '36a59dc4a9dc4992b23029b2158d3571', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (20, 'af8e41a4d24a43faa94d8df5778a9599', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (21, '1e2255180ff546b7b13f1ce2633f7d6a', '{adr:3lds7k6f6bl62640ygpf}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (22, '4a33e3f3c3a94561b723c688e3693ce3', '{adr:3lds7k6f6bl62640ygpf,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (23, '40b68aee1e02408cbc64a091689fed84', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (24, 'ac363eb71b6f42b7befff9c8997e0271', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (25, '2a13fc55c7ea478f95f3bba49e4456ec', '{adr:67jxbcs5f15ly4nz0v46}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (26, 'a6c46ba228524c32947c71e54437dfe7', '{adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (27, '72b477bf497041c3b59c364ca2d60889', '{entity:8f14xzq78n2pfle68evo}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (28, '82c4a33a97eb4784ac2f2c33af2bae61', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (29, 'ff461549de234c179765fc920d897d74', '{entity:9tr41unkd3e0t819esul}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (30, '1c0338f1fa754d4784ce4542c3959387', '{entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (31, 'b35cd5f16a7140a791084e28fa23ee17', '{}');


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

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:00:38.000000038Z', '2026-12-20T00:00:38.000000038Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:03.000000003Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:39.000000039Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:36.000000036Z', '2026-12-20T00:00:36.000000036Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:17.000000017Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z');


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.head VALUES (31, 'b35cd5f16a7140a791084e28fa23ee17', 4);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:05.000000005Z', '2026-12-20T00:00:05.000000005Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:07.000000007Z', '2026-12-20T00:00:07.000000007Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:09.000000009Z', '2026-12-20T00:00:09.000000009Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:14.000000014Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:19.000000019Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL);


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

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:r0xxwoww72413vmjz5tf', '2026-12-20T00:00:36.000000036Z', '2026-12-20T00:00:37.000000037Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:00:38.000000038Z', '2026-12-20T00:00:41.000000041Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads');


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (1);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:22.000000022Z', '2026-12-20T00:00:22.000000022Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:22.000000022Z', '2026-12-20T00:00:23.000000023Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:24.000000024Z', '2026-12-20T00:00:26.000000026Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual');


--
-- Data for Name: audit; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:88cd40ylvvufpo098tqj', '2026-12-20T00:00:01.000000001Z', 'release', 'added admin', 'dev');
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:baqln6suiales9yg6206', '2026-12-20T00:00:03.000000003Z', 'release', 'added workspace', 'main');
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:12m98f1zqtr7s3m56qu7', '2026-12-20T00:00:05.000000005Z', 'release', 'granted read-only', 'dev on main');
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:0rhlzf6j6l8zssxvlhs7', '2026-12-20T00:00:07.000000007Z', 'release', 'issued key', 'mp_54b7629ae83ecf74 to dev');


--
-- Data for Name: grant; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" VALUES ('grant:5b335c399753f6ea03307681130c4165', '2026-12-20T00:00:04.000000004Z', 'user:ef260e9aa3c673af240d17a266048036', 'workspace:0d6e4079e36703ebd37c00722f5891d2', true);


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.head VALUES (4);


--
-- Data for Name: key; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key VALUES ('key:54b7629ae83ecf74', '2026-12-20T00:00:06.000000006Z', 'user:ef260e9aa3c673af240d17a266048036', '35da776bab7080cd7215bb8b1bde9c57a755224d3a23457f6da114edcf53b342', '', NULL, NULL);


--
-- Data for Name: library; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_main_72cdf62935abb8a0561ac5aa81c4b886', 'main');
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_copy_d0f808d0d50e3490c2d9546f0e201165', 'copy');


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (1);


--
-- Data for Name: sign_in; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--



--
-- Data for Name: user; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user" VALUES ('user:ef260e9aa3c673af240d17a266048036', '2026-12-20T00:00:00.000000000Z', 'dev', true, false, false, '$argon2id$v=19$m=65536,t=3,p=4$B0jM3w11IS3vFQkBg3AwfA$uwnTF3fiwGOAjECHQ0s9lf7Esm+CJZaVT752e/MIs70');


--
-- Data for Name: workspace; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace VALUES ('workspace:0d6e4079e36703ebd37c00722f5891d2', '2026-12-20T00:00:02.000000002Z', 'main', '');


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
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (occurred_at);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (created_at);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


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
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (occurred_at);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (created_at);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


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
-- PostgreSQL database dump complete
--


