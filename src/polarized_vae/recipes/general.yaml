# The default for text in any language, with any criteria. Its decoder edits the source's words.
subspaces:
  content: &content
    size: 64
    encoder: {kind: subwords, embedding_size: 64}
    criterion: meaning
    loss: infonce
    weight: 1
    kl_weight: 0.03
    memory: {dropout: 0.12, hide_words: 0.04, drop_words: 0.35, add_words: 0.35}
  length: &form
    size: 8
    encoder: {kind: lstm, embedding_size: 16, hidden_size: 16}
    criterion: length
    mining: {alike: 0, unlike: 1}
    loss: infonce
    weight: 2
    kl_weight: 0.02
    from_positive: 1
by_criterion:
  meaning: *content
  entailment: *content
  overlap: *content
  keywords: *content
  pairs: *content
  score: &searched  # a narrow code would blur the words, and a dense layer learn the pairs by heart
    <<: *content
    size: 256
    encoder: {kind: subwords, direct: true}
    weight: 30
    temperature: 0.1
    kl_weight: 0.001
  embedding: *searched
  length: *form
  tree:
    <<: *form
    size: 32
    encoder: {kind: lstm, embedding_size: 48, hidden_size: 64}
    mining: {alike: 4, unlike: 6}
    from_positive: 0.7
  none: *content
  default:
    size: 8
    encoder: {kind: lstm, embedding_size: 48, hidden_size: 48}
    loss: infonce
    temperature: 0.1
    weight: 4
    kl_weight: 0.02
    from_positive: 1
text:
  vocabulary_size: 12000
  max_words: 300
decoder:
  kind: editor
  embedding_size: 96
  hidden_size: 192
  dropout: 0
  max_words: 320
training:
  epochs: 3
  learning_rate: 0.004
  final_learning_rate: 0.0001
  kl_anneal_steps: 500
  validate_every: 1000
  patience: 4
by_size:
  5000:
    decoder: {embedding_size: 64, hidden_size: 128, dropout: 0.2}
    training: {epochs: 15, min_steps: 800, batch_size: 32, kl_anneal_steps: 150, validate_every: 200}
  40000:
    decoder: {embedding_size: 64, hidden_size: 160, dropout: 0.1}
    training: {epochs: 8, min_steps: 2000, batch_size: 64, kl_anneal_steps: 300, validate_every: 400}
