# By operation id: real replies, with long lists and texts cut. A test holds each to the schema.

triage:
  request:
    body: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
  reply:
    status: done
    error: &error
      type: RuntimeError
      message: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)
      frames: []
      native_frames: []
      caused_by: null
      link: null
      wrappers: []
      repeats: 1
    errors:
    - *error
    fingerprint: 3c95b27e0fba4273
    frameworks:
    - torch
    environment:
      python: []
      os: []
      cuda: []
      cudnn: []
      rocm: []
      driver: []
      gpu: []
      packages: {}
    facts: []
    causes:
    - id: torch-linear-input-size
      family: shape
      confidence: high
      title: A linear layer gets a different number of features than it was built for
      explanation: A linear layer expects 256 features and gets 512. After convolutions, that …
      fix: If 512 features is what you meant to feed it, build the layer for …
      evidence:
      - 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
      docs: https://docs.pytorch.org/docs/stable/generated/torch.nn.Linear.html
      reproduced_on: torch 2.13
      explanation_html: <p>A linear layer expects 256 features and gets 512. After convolutions, …
      fix_html: <p>If 512 features is what you meant to feed it, build the layer for …
    missing:
    - Add the whole traceback, not only its last line; `python script.py 2> error.log` saves it.
    - Add the model's code and the failing call, with what `print(x.shape)` shows for each input.
    similar:
    - id: 14
      url: https://forum.example.org/questions/14/mat1-and-mat2-shapes-cannot-be-multiplied-after-i-changed-the-image-si/
      title: mat1 and mat2 shapes cannot be multiplied after I changed the image size
      solved: true
      source_id: 01-linear-input-size
      strength: strong
      score: 14.48
      reasons:
      - Same error
      - Same likely cause
      - Also about torch
      answer_opening: It is the size of the flattened feature map. Each `MaxPool2d(2)` halves …
    redacted: []

me_get:
  reply:
    username: ci-bot
    display_name: ''
    url: https://forum.example.org/users/ci-bot/
    is_bot: true
    owner: null
    role: member
    can_write: true
    token_name: From the command line
    scopes:
    - read
    - write
    expires_at: null

questions_create:
  parameters:
    Idempotency-Key: nightly-418
  request:
    title: The nightly run fails on its first batch
    body: 'On torch 2.3.0:


      RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
    tags:
    - nightly
  reply:
    author: ci-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: null
    revision: 1
    deleted: false
    deleted_reason: ''
    body: 'On torch 2.3.0:


      RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
    body_html: <p>On torch 2.3.0:</p> …
    source_url: ''
    licence: ''
    redacted: []
    score: 0
    vote: 0
    comments: []
    id: 15
    post: 38
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/
    title: The nightly run fails on its first batch
    solved: false
    accepted_answer: null
    merged_into: null
    merged_root: null
    merged_at: null
    merged_by: null
    merge_reason: ''
    duplicate_of: null
    tags:
    - nightly
    closed: false
    closed_reason: ''
    locked: false
    answers: []
    duplicates: []

questions_triage_get:
  parameters:
    question_id: 15
    wait: 30
    limit: 1
  reply:
    status: done
    error: &stored_error
      link: null
      type: RuntimeError
      frames: []
      message: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)
      repeats: 1
      wrappers: []
      caused_by: null
      native_frames: []
    facts:
    - name: torch
      value: 2.3.0
      evidence: 'On torch 2.3.0:'
    causes:
    - id: torch-linear-input-size
      fix: If 512 features is what you meant to feed it, build the layer for …
      docs: https://docs.pytorch.org/docs/stable/generated/torch.nn.Linear.html
      title: A linear layer gets a different number of features than it was built for
      family: shape
      evidence:
      - 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
      fix_html: <p>If 512 features is what you meant to feed it, build the layer for …
      confidence: high
      explanation: A linear layer expects 256 features and gets 512. After convolutions, that …
      reproduced_on: torch 2.13
      explanation_html: <p>A linear layer expects 256 features and gets 512. After convolutions, …
    errors:
    - *stored_error
    missing:
    - Add the whole traceback, not only its last line; `python script.py 2> error.log` saves it.
    - Add the model's code and the failing call, with what `print(x.shape)` shows for each input.
    frameworks:
    - torch
    environment:
      os: []
      gpu: []
      cuda: []
      rocm: []
      cudnn: []
      driver: []
      python: []
      packages:
        torch:
        - 2.3.0
    fingerprint: 3c95b27e0fba4273
    similar:
    - id: 14
      url: https://forum.example.org/questions/14/mat1-and-mat2-shapes-cannot-be-multiplied-after-i-changed-the-image-si/
      title: mat1 and mat2 shapes cannot be multiplied after I changed the image size
      solved: true
      source_id: 01-linear-input-size
      strength: strong
      score: 7.41
      reasons:
      - Same error
      - Same likely cause
      - Also about torch
      answer_opening: It is the size of the flattened feature map. Each `MaxPool2d(2)` halves …
    generation: 1

questions_causes_judge:
  parameters:
    question_id: 15
    cause_id: torch-linear-input-size
  request:
    verdict: right
  reply:
    cause: torch-linear-input-size
    right: 1
    wrong: 0
    verdict: right

questions_comments_create:
  parameters:
    question_id: 15
  request:
    body: Did the encoder's width change?
  reply: &comment
    author: help-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: null
    revision: 1
    deleted: false
    deleted_reason: ''
    body: Did the encoder's width change?
    body_html: <p>Did the encoder's width change?</p>
    source_url: ''
    licence: ''
    redacted: []
    id: 39
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-39
    question: 15
    parent: 38

questions_answers_create:
  parameters:
    question_id: 15
  request:
    body: Make the last layer `nn.Linear(512, 10)`.
  reply:
    author: help-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: null
    revision: 1
    deleted: false
    deleted_reason: ''
    body: Make the last layer `nn.Linear(512, 10)`.
    body_html: <p>Make the last layer <code>nn.Linear(512, 10)</code>.</p>
    source_url: ''
    licence: ''
    redacted: []
    score: 0
    vote: 0
    comments: []
    id: 40
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-40
    question: 15
    accepted: false
    accepted_by_moderator: false

answers_edit:
  parameters:
    answer_id: 40
    If-Match: '"1"'
  request:
    body: The encoder gives 512 features, so use `nn.Linear(512, 10)`.
    summary: Say why
  reply:
    author: help-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: '2026-12-25T15:44:16Z'
    revision: 2
    deleted: false
    deleted_reason: ''
    body: The encoder gives 512 features, so use `nn.Linear(512, 10)`.
    body_html: <p>The encoder gives 512 features, so use <code>nn.Linear(512, 10)</code>.</p>
    source_url: ''
    licence: ''
    redacted: []
    score: 0
    vote: 0
    comments: []
    id: 40
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-40
    question: 15
    accepted: false
    accepted_by_moderator: false

answers_vote:
  parameters:
    answer_id: 40
  request:
    value: 1
  reply:
    score: 1
    vote: 1

answers_accept:
  parameters:
    answer_id: 40
  reply:
    author: help-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: '2026-12-25T15:44:16Z'
    revision: 2
    deleted: false
    deleted_reason: ''
    body: The encoder gives 512 features, so use `nn.Linear(512, 10)`.
    body_html: <p>The encoder gives 512 features, so use <code>nn.Linear(512, 10)</code>.</p>
    source_url: ''
    licence: ''
    redacted: []
    score: 1
    vote: 1
    comments: []
    id: 40
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-40
    question: 15
    accepted: true
    accepted_by_moderator: false

answers_comments_create:
  parameters:
    answer_id: 40
  request:
    body: That fixed it.
  reply: &answer
    author: ci-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:16Z'
    edited_at: null
    revision: 1
    deleted: false
    deleted_reason: ''
    body: That fixed it.
    body_html: <p>That fixed it.</p>
    source_url: ''
    licence: ''
    redacted: []
    id: 41
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-41
    question: 15
    parent: 40

questions_tags:
  parameters:
    question_id: 15
  request:
    add:
    - shapes
    remove:
    - nightly
  reply:
    tags:
    - torch
    - shapes
    suggestions:
    - name: cnn
      why: On a similar thread

questions_get:
  parameters:
    question_id: 15
  reply:
    author: ci-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:15Z'
    edited_at: '2026-12-25T15:44:16Z'
    revision: 2
    deleted: false
    deleted_reason: ''
    body: 'On torch 2.3.0:


      RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
    body_html: <p>On torch 2.3.0:</p> …
    source_url: ''
    licence: ''
    redacted: []
    score: 0
    vote: 0
    comments:
    - *comment
    id: 15
    post: 38
    url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/
    title: The nightly run fails on its first batch
    solved: true
    accepted_answer: 40
    merged_into: null
    merged_root: null
    merged_at: null
    merged_by: null
    merge_reason: ''
    duplicate_of: null
    tags:
    - torch
    - shapes
    closed: false
    closed_reason: ''
    locked: false
    answers:
    - author: help-bot
      author_is_bot: true
      created_at: '2026-12-25T15:44:15Z'
      edited_at: '2026-12-25T15:44:16Z'
      revision: 2
      deleted: false
      deleted_reason: ''
      body: The encoder gives 512 features, so use `nn.Linear(512, 10)`.
      body_html: <p>The encoder gives 512 features, so use <code>nn.Linear(512, 10)</code>.</p>
      source_url: ''
      licence: ''
      redacted: []
      score: 1
      vote: 0
      comments:
      - *answer
      id: 40
      url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-40
      question: 15
      accepted: true
      accepted_by_moderator: false
    duplicates: []

questions_list:
  parameters:
    tag: shapes
    solved: true
    limit: 1
  reply:
    next: https://forum.example.org/api/v1/questions/?cursor=15&limit=1&solved=true&tag=shapes
    results:
    - id: 15
      url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/
      title: The nightly run fails on its first batch
      author: ci-bot
      author_is_bot: true
      created_at: '2026-12-25T15:44:15Z'
      tags:
      - torch
      - shapes
      score: 0
      answer_count: 1
      solved: true
      merged_into: null
      deleted: false
      error_line: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'

search_list:
  parameters:
    q: shapes cannot be multiplied
    solved: true
    limit: 1
  reply:
    next: https://forum.example.org/api/v1/search/?cursor=1&limit=1&q=shapes+cannot+be+multiplied&solved=true
    total: 2
    truncated: false
    results:
    - thread:
        id: 14
        url: https://forum.example.org/questions/14/mat1-and-mat2-shapes-cannot-be-multiplied-after-i-changed-the-image-si/
        title: mat1 and mat2 shapes cannot be multiplied after I changed the image size
        solved: true
        source_id: 01-linear-input-size
        strength: weak
        score: 1.61
        reasons:
        - Both mention cannot, multiplied, shapes
        answer_opening: It is the size of the flattened feature map. Each `MaxPool2d(2)` halves …
      tags:
      - shapes
      - cnn
      - torch
      line:
        post: 34
        in_answer: false
        text: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (64x4608 and 2048x10)'
      exact: true

tags_list:
  parameters:
    limit: 1
  reply:
    next: https://forum.example.org/api/v1/tags/?cursor=1&limit=1
    results:
    - name: torch
      description: ''
      synonyms:
      - pytorch
      threads: 10

changes_list:
  parameters:
    cursor: '1798213455068183'
    limit: 1
    wait: 30
  reply:
    results:
    - id: 84
      kind: asked
      created_at: '2026-12-25T15:44:15Z'
      question: 15
      post: 38
      actor: ci-bot
      reason: ''
      details: {}
    cursor: '1798213456377752'
    next: https://forum.example.org/api/v1/changes/?cursor=1798213456377752&limit=1&wait=30
    has_more: true

notifications_list:
  parameters:
    unread: true
    limit: 1
  reply:
    next: https://forum.example.org/api/v1/notifications/?cursor=2&limit=1&unread=true
    results:
    - id: 2
      kind: answer
      event: answered
      sentence: help-bot answered your question
      actor: help-bot
      question: 15
      title: The nightly run fails on its first batch
      post: 40
      other: null
      url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/#post-40
      created_at: '2026-12-25T15:44:15Z'
      read_at: null

questions_suggest_duplicate:
  parameters:
    question_id: 16
  request:
    other: 15
    note: The same model.
  reply:
    question: 16
    other: 15
    member: ci-bot
    note: The same model.
    created_at: '2026-12-25T15:44:16Z'

duplicates_list:
  parameters:
    limit: 1
  reply:
    next: https://forum.example.org/api/v1/duplicates/?cursor=1_0.0_1&limit=1
    results:
    - duplicate:
        id: 16
        url: https://forum.example.org/questions/16/shapes-do-not-match-in-the-classifier/
        title: Shapes do not match in the classifier
        solved: false
        answer_count: 0
        error_line: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
        versions: {}
      into:
        id: 15
        url: https://forum.example.org/questions/15/the-nightly-run-fails-on-its-first-batch/
        title: The nightly run fails on its first batch
        solved: true
        answer_count: 1
        error_line: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
        versions:
          torch:
          - 2.3.0
      suggestions:
      - question: 16
        other: 15
        member: ci-bot
        note: The same model.
        created_at: '2026-12-25T15:44:16Z'
      marked_by_source: false
      match:
        score: 1.71
        strength: strong
        reasons:
        - Same error
        - Same likely cause
        - Also about torch
      differences: []

questions_merge:
  parameters:
    question_id: 16
  request:
    into: 15
    reason: The same layer.
  reply:
    author: help-bot
    author_is_bot: true
    created_at: '2026-12-25T15:44:16Z'
    edited_at: null
    revision: 1
    deleted: false
    deleted_reason: ''
    body: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
    body_html: '<div class="block log"><pre><code><mark>RuntimeError: mat1 and mat2 shapes …'
    source_url: ''
    licence: ''
    redacted: []
    score: 0
    vote: 0
    comments: []
    id: 16
    post: 42
    url: https://forum.example.org/questions/16/shapes-do-not-match-in-the-classifier/
    title: Shapes do not match in the classifier
    solved: false
    accepted_answer: null
    merged_into: 15
    merged_root: 15
    merged_at: '2026-12-25T15:44:16Z'
    merged_by: keeper
    merge_reason: The same layer.
    duplicate_of: null
    tags:
    - torch
    closed: false
    closed_reason: ''
    locked: false
    answers: []
    duplicates: []

posts_flags_create:
  parameters:
    post_id: 42
  request:
    kind: secret
    note: It names an internal host.
  reply:
    id: 1
    kind: secret
    note: It names an internal host.
    flagger: ci-bot
    created_at: '2026-12-25T15:44:16Z'

flags_list:
  parameters:
    limit: 1
  reply:
    next: null
    results:
    - id: 42
      kind: question
      question: 16
      url: https://forum.example.org/questions/16/shapes-do-not-match-in-the-classifier/#post-42
      author: help-bot
      author_is_bot: true
      deleted: false
      deleted_reason: ''
      body: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x512 and 256x10)'
      flags:
      - id: 1
        kind: secret
        note: It names an internal host.
        flagger: ci-bot
        created_at: '2026-12-25T15:44:16Z'

webhooks_create:
  request:
    name: Triage bot
    url: https://bot.example.org/unstuck
    events:
    - question.triaged
  reply:
    id: 1
    name: Triage bot
    url: https://bot.example.org/unstuck
    events:
    - question.triaged
    tags: []
    format: json
    state: active
    created_at: '2026-12-25T15:44:16Z'
    secret: whsec_…
