% A method that runs in MATLAB or Octave: collaborative representation, as `--method crc` has it.
%
%   euler-bench export orl --to orl.mat
%   octave crc_in_matlab.m                 (or run it in MATLAB)
%   euler-bench run orl --add-method Theirs=predictions.mat

load('orl.mat', 'splits');
predictions = struct();
for s = splits
    A = (s.X_train ./ sqrt(sum(s.X_train .^ 2, 2)))';  % a column for each image, of unit length
    Y = (s.X_test ./ sqrt(sum(s.X_test .^ 2, 2)))';
    codes = (A' * A + 0.001 * eye(size(A, 2))) \ (A' * Y);
    classes = unique(s.y_train);
    scores = zeros(numel(classes), size(Y, 2));
    for k = 1:numel(classes)
        own = s.y_train == classes(k);
        scores(k, :) = sum((Y - A(:, own) * codes(own, :)) .^ 2, 1) ./ sum(codes(own, :) .^ 2, 1);
    end
    [~, best] = min(scores, [], 1);
    predictions.(s.id) = classes(best);
end
save('predictions.mat', 'predictions', '-v7');
